#pragma once

#include <optional>
#include <unordered_map>

#include "engine/formats/input.h"
#include "engine/formats/tree.h"

namespace batchscope::formats {

/// Turns lists of plain numbers, nested to a rectangular shape, into tensors.
class PlainLists {
 public:
  explicit PlainLists(ByteBudget& budget) : budget_(budget) {}

  /// Nothing for any other list. One that is referred to again shares its elements.
  std::optional<Tensor> toTensor(const List& list);

 private:
  struct Form {
    Shape shape;
    bool hasIntegers = false;
    bool hasFloats = false;
  };

  std::optional<Form> formOf(const Value& value, int depth);
  const std::optional<Form>& formOf(const List& list, int depth);

  Tensor makeTensor(const List& list, const Form& form);

  ByteBudget& budget_;
  std::unordered_map<const List*, Tensor> tensors_;
  /// Each list is looked at once, however often it is referred to.
  std::unordered_map<const List*, std::optional<Form>> forms_;
};

}  // namespace batchscope::formats
