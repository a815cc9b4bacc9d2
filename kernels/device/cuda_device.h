#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/device/device.h"

namespace batchscope {

bool cudaIsBuiltIn();

/// No GPU answers, or the build has no CUDA. For `auto` that is the normal case, not a failure.
class NoGpu : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// Every call leaves the thread's current CUDA context as it found it.
class GpuDevice : public Device {
 public:
  /// As NVML writes it.
  virtual const std::string& uuid() const = 0;

  /// Waits for the GPU, and hands the memory of freed buffers back to the driver. It never throws.
  virtual void releaseSpareMemory() = 0;
};

/// Starts CUDA on the visible GPU of this number. Its context stays, since the program that links
/// us may share it. Throws NoGpu or DeviceError.
std::unique_ptr<GpuDevice> makeCudaDevice(int number = 0);

/// Starts CUDA on the first visible GPU that has one of these UUIDs. Its context is destroyed with
/// the device and its buffers, unless another device of ours is there. Throws NoGpu or DeviceError.
std::unique_ptr<GpuDevice> borrowCudaDevice(const std::vector<std::string>& uuids);

/// Whether one of those two has made a context on this GPU that still exists. It does not ask CUDA.
bool hasCudaContextOn(const std::string& uuid);

}  // namespace batchscope
