#include "kernels/device/cuda_device.h"

namespace batchscope {

bool cudaIsBuiltIn() {
  return false;
}

std::unique_ptr<Device> makeCudaDevice() {
  throw NoGpu("this build is CPU-only; build again with nvcc on PATH");
}

}  // namespace batchscope
