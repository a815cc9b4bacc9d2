#pragma once

// What the files of the CUDA back end share. All work goes to the default stream, so launches,
// library calls and copies run in the order in which they were made.

#include <cstdint>

#include <cuda_runtime_api.h>

#include "kernels/device/device.h"

namespace batchscope::cuda {

/// Throws DeviceError unless `status` is success.
void check(cudaError_t status, const char* action);

// CUB takes long to compile, so cuda_algorithms.cu alone includes it.
void exclusiveSum(Device& device, Span<int64_t> values);
int64_t reduce(Device& device, Span<const int64_t> values, Reduction reduction);
void sortByKey(Device& device, Span<int64_t> keys, Span<int64_t> values);

}  // namespace batchscope::cuda
