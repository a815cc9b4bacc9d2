#pragma once

// Included by each area's .cu file, which lists its kernels with BATCHSCOPE_CUDA_KERNEL.

#include <cstdint>

#include "kernels/device/cuda_support.h"
#include "kernels/device/launch_shapes.cuh"

namespace batchscope::cuda {

inline constexpr unsigned threadsPerBlock = 256;

/// Enough to fill any GPU many times over. Threads stride through whatever is left.
inline constexpr int64_t maxBlocks = 65535;

/// Left to guess this, ptxas spills registers to fit a few more blocks.
inline constexpr unsigned leastBlocksAtOnce = 2;

template <class Kernel>
__global__ void __launch_bounds__(threadsPerBlock, leastBlocksAtOnce)
    runItems(int64_t count, const Kernel kernel) {
  const int64_t first = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int64_t stride = int64_t{gridDim.x} * blockDim.x;
  for (int64_t index = first; index < count; index += stride) {
    kernel(index);
  }
}

template <class Kernel>
void launch(Device& device, int64_t count, const Kernel& kernel) {
  const int64_t needed = divideRoundingUp(count, threadsPerBlock);
  const auto blocks = static_cast<unsigned>(needed < maxBlocks ? needed : maxBlocks);
  const GpuScope scope(device);
  runItems<<<blocks, threadsPerBlock, 0, scope.stream()>>>(count, kernel);
  check(cudaGetLastError(), "launching a kernel");
}

}  // namespace batchscope::cuda

#define BATCHSCOPE_CUDA_KERNEL(...) template void cuda::launch(Device&, int64_t, const __VA_ARGS__&)
