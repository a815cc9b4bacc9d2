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
Tensor tensorOfNumbers(const List& list, DType dtype, const Shape& shape, ByteBudget& budget) {
  const int64_t bytes = checkedByteCount(dtype, shape);
  budget.spend(bytes);
  requireMemory(bytes, 1, "a list");
  HostArray<T> numbers(bytes / sizeOf(dtype));
  if (!numbers.empty()) {
    copyNumbers(list, numbers.data());
  }
  return Tensor(dtype, shape, numbers).asPlainList();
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

Tensor PlainLists::makeTensor(const List& list, const Form& form) {
  if (form.hasFloats) {
    return tensorOfNumbers<double>(list, DType::Float64, form.shape, budget_);
  }
  if (form.hasIntegers || form.shape.back() == 0) {
    return tensorOfNumbers<int64_t>(list, DType::Int64, form.shape, budget_);
  }
  return tensorOfNumbers<uint8_t>(list, DType::Bool, form.shape, budget_);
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
