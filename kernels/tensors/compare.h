#pragma once

// Compares two tensors element by element. Two integer or bool tensors are compared exactly,
// whatever the tolerance; others as doubles, where a NaN equals only a NaN. Devices agree exactly,
// NaN payloads aside.

#include "kernels/common/convert.h"
#include "kernels/tensors/compare.cuh"

namespace batchscope::tensors {

/// Adds the differences of `a` and `b` to `found`. `firstIndex` is where these elements begin in
/// their tensors.
void addDifferences(Device& device, const StoredElements& a, const StoredElements& b,
                    Tolerance tolerance, int64_t firstIndex, Differences& found);

/// Returns a - b for each pair that differs, and 0 for any other.
Buffer<const double> mapDifferences(Device& device, const StoredElements& a,
                                    const StoredElements& b, Tolerance tolerance);

}  // namespace batchscope::tensors
