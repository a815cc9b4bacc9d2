#include "engine/core/version.h"

#include "kernels/device/cuda_device.h"

namespace batchscope {

std::string versionText() {
  return std::string(BATCHSCOPE_VERSION) + (cudaIsBuiltIn() ? " (with CUDA)" : " (CPU only)");
}

}  // namespace batchscope
