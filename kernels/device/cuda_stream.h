#pragma once

#include <cstdint>

#include "kernels/device/cuda_context.h"

namespace batchscope::cuda {

/// A stream on one GPU, and the memory that is allocated and freed in its order. The default stream
/// and the default pool are left to the program that links us.
class Stream {
 public:
  /// Throws DeviceError.
  Stream(GpuEntry gpu, ContextEnd end);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  const GpuEntry& gpu() const { return context_.gpu(); }

  cudaStream_t handle() const { return handle_; }

  /// Throws DeviceError.
  void* allocate(int64_t bytes);

  void free(void* memory);

  /// Waits for the stream, and hands all that the pool does not use back to the driver.
  void trimPool();

 private:
  ContextShare context_;
  cudaStream_t handle_ = nullptr;
  cudaMemPool_t pool_ = nullptr;  ///< null if the driver has no pools
};

}  // namespace batchscope::cuda
