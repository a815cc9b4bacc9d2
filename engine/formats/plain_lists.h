#pragma once

#include <optional>
#include <unordered_map>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Turns lists of plain numbers, nested to a rectangular shape, into tensors.
class PlainLists {
 public:
  explicit PlainLists(Reading& reading) : reading_(reading) {}

  /// Returns the tensor of such a list, or nothing for any other list. All references to one list
  /// share the same elements.
  std::optional<Tensor> toTensor(const List& list);

  bool isTensor(const List& list) { return formOf(list, 1).has_value(); }

 private:
  struct Form {
    Shape shape;
    bool hasIntegers = false;
    bool hasFloats = false;

    DType dtype() const;
  };

  std::optional<Form> formOf(const Value& value, int depth);
  const std::optional<Form>& formOf(const List& list, int depth);

  Tensor makeTensor(const List& list, const Form& form);

  Reading& reading_;
  int64_t itemsSeen_ = 0;
  int64_t elementsMade_ = 0;
  std::unordered_map<const List*, Tensor> tensors_;
  /// Each list is looked at once, however often it is referred to.
  std::unordered_map<const List*, std::optional<Form>> forms_;
};

}  // namespace batchscope::formats
