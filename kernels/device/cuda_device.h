#pragma once

#include <memory>

#include "kernels/device/device.h"

namespace batchscope {

bool cudaIsBuiltIn();

/// No GPU answers, or the build has no CUDA. For `auto` that is the normal case, not a failure.
class NoGpu : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// Starts CUDA on the first visible GPU. Throws NoGpu or DeviceError.
std::unique_ptr<Device> makeCudaDevice();

}  // namespace batchscope
