#pragma once

// Element by element. Two integer or bool tensors are compared exactly, whatever the tolerance;
// others as doubles, where a NaN equals only a NaN. Devices agree exactly, NaN payloads aside.

#include "kernels/common/convert.h"
#include "kernels/tensors/compare.cuh"

namespace batchscope::tensors {

/// Adds to `found`. `firstIndex` is where these elements begin in their tensors.
void addDifferences(Device& device, const StoredElements& a, const StoredElements& b,
                    Tolerance tolerance, int64_t firstIndex, Differences& found);

/// a - b where they differ, else 0.
Buffer<const double> mapDifferences(Device& device, const StoredElements& a,
                                    const StoredElements& b, Tolerance tolerance);

}  // namespace batchscope::tensors
