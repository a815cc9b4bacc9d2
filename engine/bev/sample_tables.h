#pragma once

#include <utility>

#include "engine/bev/choice.h"
#include "engine/bev/plan.h"
#include "kernels/bev/layers.h"

namespace batchscope::bev {

/// One sample's results in full, as tables with the channels last.
class SampleTables {
 public:
  SampleTables(const Context& context, const BevView& view, int64_t sample);

  const Operands& operands() const { return operands_; }

  /// Returns the sample's plan in a mode.
  Bags bagsOf(Mode mode) const;

  /// Returns the output, with a row for each cell. Only the cameras for which `isOn` is not 0
  /// count, or all if it is empty.
  Buffer<const float> output(const Bags& bags, Span<const uint8_t> isOn) const;

  /// Returns the features, with a row for each pixel.
  Buffer<const float> feat() const;

  /// Returns the two tables of a pair, with a row for each cell, or for a gradient each pixel.
  std::pair<Buffer<const float>, Buffer<const float>> both(Pair pair) const;

  /// Returns the part of a pair's tables that is seen from above at that level.
  Slab slabOf(Pair pair, int64_t level) const;

 private:
  Arrangement arrangement() const;
  Buffer<const float> spread(const Sums& sums) const;
  Buffer<const float> pooled(Mode mode) const;
  Buffer<const float> pixelRows(const StoredElements& tensor, const Arrangement& arrangement) const;
  std::pair<Buffer<const float>, Buffer<const float>> gradients(Pair pair) const;
  std::pair<Buffer<const float>, Buffer<const float>> precisions() const;

  const Context& context_;
  Device& device_;
  const BevView& view_;
  const Sizes& sizes_;
  int64_t sample_;
  Operands operands_;
};

}  // namespace batchscope::bev
