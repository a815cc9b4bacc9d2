#pragma once

#include <cstdint>

#include "kernels/device/cuda_support.h"

namespace batchscope::cuda {

enum class ContextEnd : uint8_t { Keep, Destroy };

/// One device's share in the context that this process has on a GPU. The last share to go decides
/// what becomes of the context.
class ContextShare {
 public:
  /// Makes the context if there is none. Throws DeviceError.
  ContextShare(GpuEntry gpu, ContextEnd end);
  ContextShare(const ContextShare&) = delete;
  ContextShare& operator=(const ContextShare&) = delete;
  ~ContextShare();

  const GpuEntry& gpu() const { return gpu_; }

 private:
  GpuEntry gpu_;
  ContextEnd end_;
};

}  // namespace batchscope::cuda
