#pragma once

// What can be wrong with weights, features and results. Devices agree exactly.

#include <cstdint>

#include "kernels/bev/arrangement.h"
#include "kernels/bev/pooling.h"

namespace batchscope::bev {

Buffer<const uint8_t> flagNonFinite(Device& device, const StoredElements& elements);

inline constexpr double normalisationTolerance = 0.01;

/// For each pixel: 1 if its weights are neither all zero nor a distribution.
Buffer<const uint8_t> flagUnnormalised(Device& device, Span<const float> depth,
                                       const Frustum& frustum);

/// 1 for each value that is larger in size than `limit`.
Buffer<const uint8_t> flagLargerThan(Device& device, Span<const double> values, double limit);

/// The largest size of a value, or of its difference from its counterpart among `others` if there
/// are any. It is NaN if one is.
double largestSize(Device& device, Span<const double> values, Span<const float> others = {});

struct Excess {
  static constexpr uint8_t beyondFloat32 = 1;  ///< more than float32 sums in any order explain
  static constexpr uint8_t beyondFloat16 = 2;  ///< more than half-precision sums explain
};

/// For each element of a user's result, how far it is from the reference. It may be further off
/// by the magnitudes of `slack`, which are those of the terms that may or may not belong to it.
Buffer<const uint8_t> findExcesses(Device& device, const StoredElements& supplied,
                                   const Arrangement& arrangement, const ReferenceSums& reference,
                                   const ReferenceSums& slack = {});

}  // namespace batchscope::bev
