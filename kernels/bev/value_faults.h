#pragma once

// These find the faults of weights, features and results. Devices agree exactly.

#include <cstdint>

#include "kernels/bev/arrangement.h"
#include "kernels/bev/pooling.h"

namespace batchscope::bev {

Buffer<const uint8_t> flagNonFinite(Device& device, const StoredElements& elements);

inline constexpr double normalisationTolerance = 0.01;

/// Returns 1 for each pixel whose weights are neither all zero nor a distribution.
Buffer<const uint8_t> flagUnnormalised(Device& device, Span<const float> depth,
                                       const Frustum& frustum);

/// Returns 1 for each value that is larger in size than `limit`.
Buffer<const uint8_t> flagLargerThan(Device& device, Span<const double> values, double limit);

/// Returns the largest absolute value, or the largest absolute difference from `others` if those
/// are given. A single NaN makes the result NaN.
double largestSize(Device& device, Span<const double> values, Span<const float> others = {});

struct Excess {
  /// Float32 sums in any order cannot explain the error.
  static constexpr uint8_t beyondFloat32 = 1;
  static constexpr uint8_t beyondFloat16 = 2;  ///< Half-precision sums cannot explain the error.
};

/// Returns an Excess for each element of a user's result, which says how far it is from the
/// reference. An element may be further off by the magnitudes of `slack`, which are those of the
/// terms that may or may not belong to it.
Buffer<const uint8_t> findExcesses(Device& device, const StoredElements& supplied,
                                   const Arrangement& arrangement, const ReferenceSums& reference,
                                   const ReferenceSums& slack = {});

}  // namespace batchscope::bev
