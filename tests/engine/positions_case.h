#pragma once

// Sound batches with images and videos, drawn at random.

#include "tests/engine/positions_reference.h"
#include "tests/support/builders.h"

namespace batchscope::test {

struct PositionsCase : ReferencePrompt {
  std::string variant;
  bool hasTextRow = false;
  bool isCompact = false;  ///< so that its tensors hold other ids than `ids`
  std::vector<NamedTensor> tensors;

  /// Rows with padding anywhere, in any way of marking their sequences.
  static PositionsCase collated(const ReferenceModel& model);

  /// One sequence that is to be expanded.
  static PositionsCase compact(const ReferenceModel& model);

  static PositionsCase either(const ReferenceModel& model);

  bool isTgi() const { return variant.starts_with("tgi"); }

  /// For `check`.
  std::string modelFlags() const;

  /// For `positions`.
  std::string flagWords() const;

  std::string describe() const;
};

/// In the place of any of that name.
void putTensor(std::vector<NamedTensor>& tensors, const std::string& name, const Tensor& tensor);

Tensor tensorOfFloats(Shape shape, const std::vector<float>& values);

}  // namespace batchscope::test
