#pragma once

#include <memory>

#include "kernels/device/device.h"

namespace batchscope {

#ifdef BATCHSCOPE_WITH_CUDA
inline constexpr bool cudaIsBuiltIn = true;
#else
inline constexpr bool cudaIsBuiltIn = false;
#endif

/// No GPU answers, or the build has no CUDA. For `auto` that is the normal case, not a failure.
class NoGpu : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// Starts CUDA on the first visible GPU. Throws NoGpu or DeviceError.
std::unique_ptr<Device> makeCudaDevice();

}  // namespace batchscope
