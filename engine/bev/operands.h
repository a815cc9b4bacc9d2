#pragma once

// The operator itself: forward and backward, on ranks that are known to be in range.

#include <functional>

#include "engine/bev/shapes.h"
#include "kernels/bev/pooling.h"

namespace batchscope::bev {

struct Operands {
  Sizes sizes;
  Ranks ranks;
  Intervals intervals;
  Buffer<const float> depth;  ///< empty, with feat, if only ranks are dealt with
  Buffer<const float> feat;   ///< with the channels last
};

/// An input's features, read as `sizes` says.
Buffer<const float> loadFeat(const Context& context, const Input& input, const Sizes& sizes);

/// Whether intervals overlap so much that summing them would seem to hang.
bool overlapsEndlessly(Device& device, const Operands& operands);

inline constexpr int64_t everySample = -1;

/// Which points reach which cell, and in which order.
Groups groupByCell(Device& device, const Operands& operands, Mode mode,
                   int64_t sample = everySample);

Terms forwardTerms(const Operands& operands);

/// The gradient's terms and their owners, in the order of the points.
template <class TermsOfPoints>
struct GroupedTerms {
  Groups groups;
  TermsOfPoints terms;
};

struct Backward {
  GroupedTerms<DotTerms> depth;  ///< a row for each frustum point
  GroupedTerms<Terms> feat;      ///< a row for each pixel
};

Backward backwardTerms(Device& device, const Operands& operands, const StoredElements& gradOut);

/// How the sums of Backward::depth lie in grad_depth.
Arrangement flatArrangement(int64_t size);

}  // namespace batchscope::bev
