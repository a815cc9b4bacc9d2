#include "kernels/device/cuda_device.h"

namespace batchscope {

bool cudaIsBuiltIn() {
  return false;
}

std::unique_ptr<GpuDevice> makeCudaDevice(int /*number*/) {
  throw NoGpu("this build is CPU-only; build again with nvcc on PATH");
}

std::unique_ptr<GpuDevice> borrowCudaDevice(const std::vector<std::string>& /*uuids*/) {
  return makeCudaDevice();
}

bool hasCudaContextOn(const std::string& /*uuid*/) {
  return false;
}

}  // namespace batchscope
