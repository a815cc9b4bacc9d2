#pragma once

// What the files of the CUDA back end share. All work of a device goes to one stream, so launches,
// library calls and copies run in the order in which they were made.

#include <cstdint>
#include <string>
#include <vector>

#include <cuda_runtime_api.h>

#include "kernels/device/device.h"

namespace batchscope::cuda {

/// Throws DeviceError unless `status` is success.
void check(cudaError_t status, const char* action);

/// For clean-up, which cannot throw. A failure there is one of an earlier kernel, which is sticky,
/// so the next checked call reports it.
void ignoreFailure(cudaError_t status);

struct GpuEntry {
  int number = 0;  ///< CUDA's
  std::string name;
  std::string uuid;
};

/// Starts the driver, which makes no context, and returns at least one GPU. Throws NoGpu or
/// DeviceError.
std::vector<GpuEntry> listGpus();

/// Makes a GPU the thread's current one, and in the end puts back the context that the thread had.
class CurrentGpu {
 public:
  /// It does not throw, so that clean-up can use it.
  explicit CurrentGpu(int number);
  CurrentGpu(const CurrentGpu&) = delete;
  CurrentGpu& operator=(const CurrentGpu&) = delete;
  ~CurrentGpu();

  /// After a failure, a call would go to whichever GPU was current before.
  cudaError_t status() const { return status_; }

 private:
  void* contextBefore_ = nullptr;
  cudaError_t status_;
};

/// Every use of a CUDA device lies within one of these, and names its stream.
class GpuScope {
 public:
  /// Throws DeviceError if the GPU cannot be made current.
  explicit GpuScope(const Device& device);

  cudaStream_t stream() const { return stream_; }

 private:
  CurrentGpu current_;
  cudaStream_t stream_;
};

// CUB takes long to compile, so cuda_algorithms.cu alone includes it.
void exclusiveSum(Device& device, Span<int64_t> values);
void reduce(Device& device, Span<const int64_t> values, Reduction reduction, Span<int64_t> result);
void sortByKey(Device& device, Span<int64_t> keys, Span<int64_t> values);

}  // namespace batchscope::cuda
