#include "engine/formats/plain_lists.h"

#include "engine/core/memory.h"

namespace batchscope::formats {
namespace {

template <class T>
T* copyNumbers(const List& list, T* next) {
  for (const Value& item : list) {
    if (const auto* integer = std::get_if<int64_t>(&item)) {
      *next++ = static_cast<T>(*integer);
    } else if (const auto* real = std::get_if<double>(&item)) {
      *next++ = static_cast<T>(*real);
    } else if (const auto* truth = std::get_if<bool>(&item)) {
      *next++ = static_cast<T>(*truth);
    } else {
      next = copyNumbers(*as<List>(item), next);
    }
  }
  return next;
}

template <class T>
Bytes numbersAs(const List& list, int64_t count) {
  requireMemory(count, sizeof(T), "a list");
  HostArray<T> numbers(count);
  if (!numbers.empty()) {
    copyNumbers(list, numbers.data());
  }
  return numbers.template as<std::byte>();
}

Bytes numbersOf(const List& list, DType dtype, int64_t count) {
  if (dtype == DType::Bool) {
    return numbersAs<uint8_t>(list, count);
  }
  return dtype == DType::Int64 ? numbersAs<int64_t>(list, count) : numbersAs<double>(list, count);
}

}  // namespace

std::optional<Tensor> PlainLists::toTensor(const List& list) {
  const std::optional<Form>& form = formOf(list, 1);
  if (!form) {
    return std::nullopt;
  }
  auto made = tensors_.find(&list);
  if (made == tensors_.end()) {
    made = tensors_.emplace(&list, makeTensor(list, *form)).first;
  }
  return made->second;
}

DType PlainLists::Form::dtype() const {
  if (hasFloats) {
    return DType::Float64;
  }
  return hasIntegers || shape.back() == 0 ? DType::Int64 : DType::Bool;
}

Tensor PlainLists::makeTensor(const List& list, const Form& form) {
  const DType dtype = form.dtype();
  const int64_t bytes = checkedByteCount(dtype, form.shape);
  reading_.budget->spend(bytes);
  const int64_t count = bytes / sizeOf(dtype);
  if (count <= itemsSeen_ - elementsMade_) {
    elementsMade_ += count;
    return Tensor(dtype, form.shape, numbersOf(list, dtype, count)).asPlainList();
  }
  // Rows that are referred to again let a tiny file stand for gigabytes. So a tensor with more
  // elements than the lists really hold is filled only when it is first used.
  const auto load = [nodes = reading_.tree.keepAlive(), &list, dtype, count](Progress&) {
    return numbersOf(list, dtype, count);
  };
  return Tensor(dtype, form.shape, load).asPlainList();
}

std::optional<PlainLists::Form> PlainLists::formOf(const Value& value, int depth) {
  if (const List* list = as<List>(value)) {
    return formOf(*list, depth + 1);
  }
  if (std::holds_alternative<std::monostate>(value) || std::holds_alternative<Node*>(value)) {
    return std::nullopt;
  }
  return Form{.hasIntegers = std::holds_alternative<int64_t>(value),
              .hasFloats = std::holds_alternative<double>(value)};
}

const std::optional<PlainLists::Form>& PlainLists::formOf(const List& list, int depth) {
  // The entry stays empty while the items are looked at, which is right for a list within itself.
  const auto [entry, isNew] = forms_.try_emplace(&list);
  std::optional<Form>& result = entry->second;
  if (!isNew) {
    return result;
  }
  if (depth > maxNesting) {
    failTooDeep();
  }

  itemsSeen_ += std::ssize(list);
  Form form;
  for (const Value& item : list) {
    const std::optional<Form> itemForm = formOf(item, depth);
    if (!itemForm || (&item != list.data() && itemForm->shape != form.shape)) {
      return result;
    }
    form.shape = itemForm->shape;
    form.hasIntegers = form.hasIntegers || itemForm->hasIntegers;
    form.hasFloats = form.hasFloats || itemForm->hasFloats;
  }
  form.shape.insert(form.shape.begin(), std::ssize(list));
  result = std::move(form);
  return result;
}

}  // namespace batchscope::formats
