#pragma once

// The operator itself: forward and backward, on ranks that are known to be in range.

#include "engine/bev/rules/shapes.h"
#include "kernels/bev/pooling.h"

namespace batchscope::bev {

struct Operands {
  Sizes sizes;
  Ranks ranks;
  Intervals intervals;
  Buffer<const float> depth;  ///< empty, with feat, if only ranks are dealt with
  Buffer<const float> feat;   ///< with the channels last
};

/// Reads features as `sizes` says, and returns them with the channels last.
Buffer<const float> loadFeat(const Context& context, const Tensor& feat, const Sizes& sizes);

/// Whether intervals overlap so much that summing in this mode would seem to hang.
bool overlapsEndlessly(Device& device, const Operands& operands, Mode mode);

inline constexpr int64_t everySample = -1;

/// Which points reach which cell, and in which order.
Groups groupByCell(Device& device, const Operands& operands, Mode mode,
                   int64_t sample = everySample);

Terms forwardTerms(const Operands& operands);

/// The gradients' terms, in the order of the points.
struct Backward {
  DotTerms depth;  ///< each goes to its frustum point
  Terms feat;      ///< each goes to its pixel
};

/// `cells` are those that hold a point, rising.
Backward backwardTerms(Device& device, const Operands& operands, Span<const int64_t> cells,
                       const StoredElements& gradOut);

/// How a sum for each frustum point lies in grad_depth.
Arrangement flatArrangement(int64_t size);

}  // namespace batchscope::bev
