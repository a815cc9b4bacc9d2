#include "engine/formats/text/printed_tensor.h"

#include <algorithm>
#include <charconv>

#include "engine/core/element.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/formats/numpy/npy_header.h"

namespace batchscope::formats {
namespace {

/// The innermost items of nested lists, and the shape that they form.
class Leaves {
 public:
  explicit Leaves(const Value& root) {
    for (const List* list = as<List>(root); list != nullptr;
         list = list->empty() ? nullptr : as<List>(list->front())) {
      shape_.push_back(std::ssize(*list));
    }
    collect(root, 0);
  }

  const Shape& shape() const { return shape_; }

  const List& values() const { return values_; }

  bool isRectangular() const { return isRectangular_; }

  template <class T>
  bool anyIs() const {
    return std::ranges::any_of(values_,
                               [](const Value& value) { return std::holds_alternative<T>(value); });
  }

 private:
  void collect(const Value& value, size_t axis) {
    const List* list = as<List>(value);
    if (list == nullptr) {
      isRectangular_ = isRectangular_ && axis == shape_.size();
      values_.push_back(value);
      return;
    }
    isRectangular_ = isRectangular_ && axis < shape_.size() && std::ssize(*list) == shape_[axis];
    for (const Value& item : *list) {
      collect(item, axis + 1);
    }
  }

  Shape shape_;
  List values_;
  bool isRectangular_ = true;
};

[[noreturn]] void failMisfit(DType dtype) {
  fail("has a printed tensor with a value that is no {}. Copy it again, or use torch.save.",
       nameOf(dtype));
}

bool fits(int64_t integer, DType dtype) {
  const int64_t bits = dtype == DType::Bool ? 1 : 8 * sizeOf(dtype);
  const bool isSigned = dtype >= DType::Int8 && dtype <= DType::Int64;
  const int64_t above = integer >> std::min<int64_t>(isSigned ? bits - 1 : bits, 63);
  return above == 0 || (isSigned && above == -1);
}

uint64_t bitsOfPrinted(const Value& value, DType dtype) {
  if (const auto* digits = as<std::string>(value); digits != nullptr && dtype == DType::UInt64) {
    uint64_t large = 0;
    if (!names::isIndex(*digits) ||
        std::from_chars(digits->data(), digits->data() + digits->size(), large).ec != std::errc()) {
      failMisfit(dtype);
    }
    return large;
  }
  if (const auto* real = std::get_if<double>(&value); real != nullptr && isFloat(dtype)) {
    return nearestFloatBits(*real, dtype);
  }
  const auto* truth = std::get_if<bool>(&value);
  const auto* whole = std::get_if<int64_t>(&value);
  if (truth == nullptr && whole == nullptr) {
    failMisfit(dtype);
  }
  const int64_t integer = whole != nullptr ? *whole : static_cast<int64_t>(*truth);
  if (isFloat(dtype)) {
    return nearestFloatBits(static_cast<double>(integer), dtype);
  }
  if (!fits(integer, dtype)) {
    failMisfit(dtype);
  }
  return static_cast<uint64_t>(integer);
}

/// NumPy prints a big-endian dtype by its code, as in `'>i4'`.
std::optional<DType> printedDType(std::string_view name) {
  return name.starts_with('>') ? NumpyType::parse(name).dtype() : dtypeNamed(name);
}

DType impliedDType(const Leaves& leaves, DType floatType) {
  if (leaves.values().empty() || leaves.anyIs<double>()) {
    return floatType;
  }
  return leaves.anyIs<int64_t>() ? DType::Int64 : DType::Bool;
}

/// Python prints the shape of an empty tensor as a keyword, since its brackets cannot show it.
Shape printedShape(const Leaves& leaves, const Value& keywords) {
  for (const char* keyword : {"size", "shape"}) {
    const std::optional<Shape> stated = sizesIn(valueAt(keywords, keyword));
    if (stated && leaves.values().empty() && std::ranges::count(*stated, 0) > 0) {
      return *stated;
    }
  }
  return leaves.shape();
}

}  // namespace

Value printedTensor(const Value& values, const Value& keywords, DType floatType, Reading& reading) {
  const auto* stated = as<std::string>(valueAt(keywords, "dtype"));
  const std::string_view typeName =
      stated != nullptr ? names::lastPart(*stated) : std::string_view();
  const Leaves leaves(values);
  const bool holdsStrings = std::ranges::any_of(
      leaves.values(), [](const Value& value) { return as<std::string>(value) != nullptr; });
  if (typeName == "object" || (holdsStrings && typeName != "uint64")) {
    return values;
  }
  if (!leaves.isRectangular()) {
    fail("has a printed tensor whose rows differ in length. Copy it again, or use torch.save.");
  }
  const std::optional<DType> dtype =
      stated != nullptr ? printedDType(typeName) : impliedDType(leaves, floatType);
  if (!dtype) {
    return reading.tree.add(Skipped{fmt::format("the dtype {} is not supported", typeName)});
  }

  Bytes bytes(std::ssize(leaves.values()) * sizeOf(*dtype));
  std::byte* next = bytes.data();
  for (const Value& value : leaves.values()) {
    const uint64_t bits = bitsOfPrinted(value, *dtype);
    std::memcpy(next, &bits, sizeOf(*dtype));
    next += sizeOf(*dtype);
  }
  const auto* device = as<std::string>(valueAt(keywords, "device"));
  return reading.tree.add(Tensor(*dtype, printedShape(leaves, keywords), bytes)
                              .withDevice(device != nullptr ? *device : ""));
}

}  // namespace batchscope::formats
