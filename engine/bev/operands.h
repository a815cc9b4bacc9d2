#pragma once

// These give the terms of the operator's forward and backward pass, for ranks that are known to be
// in range.

#include "engine/bev/rules/shapes.h"
#include "kernels/bev/pooling.h"

namespace batchscope::bev {

struct Operands {
  Sizes sizes;
  Ranks ranks;
  Intervals intervals;
  Buffer<const float> depth;  ///< It is empty, as is `feat`, if only ranks are dealt with.
  Buffer<const float> feat;   ///< It has the channels last.
};

/// Reads features as `sizes` says, and returns them with the channels last.
Buffer<const float> loadFeat(const Context& context, const Tensor& feat, const Sizes& sizes);

/// Returns whether intervals overlap so much that summing in this mode would seem to hang.
bool overlapsEndlessly(Device& device, const Operands& operands, Mode mode);

inline constexpr int64_t everySample = -1;

/// Returns which points reach each cell in this mode, and in which order.
Groups groupByCell(Device& device, const Operands& operands, Mode mode,
                   int64_t sample = everySample);

Terms forwardTerms(const Operands& operands);

/// The gradients' terms, in the order of the points.
struct Backward {
  DotTerms depth;  ///< Each term is added to its frustum point.
  Terms feat;      ///< Each term is added to its pixel.
};

/// `cells` must be those that hold a point, in rising order.
Backward backwardTerms(Device& device, const Operands& operands, Span<const int64_t> cells,
                       const StoredElements& gradOut);

/// Returns the arrangement of `size` rows of one channel, as grad_depth has a sum for each frustum
/// point.
Arrangement flatArrangement(int64_t size);

}  // namespace batchscope::bev
