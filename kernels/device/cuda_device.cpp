#include "kernels/device/cuda_device.h"

#include <string>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "kernels/device/cuda_support.h"

namespace batchscope {
namespace {

/// A failed call is also kept as the thread's last error, where the next launch would find it.
void clearLastError() {
  std::ignore = cudaGetLastError();
}

void releaseOnGpu(void* address) {
  // cudaFree waits for the kernels that still use the memory. A deleter cannot throw; a failure
  // here is one of an earlier kernel, which is sticky, so the next checked call reports it.
  if (cudaFree(address) != cudaSuccess) {
    clearLastError();
  }
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(std::string name) : name_(std::move(name)) {}

  DeviceKind kind() const override { return DeviceKind::Cuda; }

  std::string description() const override { return "CUDA, " + name_; }

  std::shared_ptr<void> allocate(int64_t bytes) override {
    void* address = nullptr;
    cuda::check(cudaMalloc(&address, bytes), "allocating GPU memory");
    return {address, releaseOnGpu};
  }

  void copyToDevice(void* target, const void* source, int64_t bytes) override {
    cuda::check(cudaMemcpy(target, source, bytes, cudaMemcpyHostToDevice), "copying to the GPU");
  }

  void copyToHost(void* target, const void* source, int64_t bytes) override {
    cuda::check(cudaMemcpy(target, source, bytes, cudaMemcpyDeviceToHost), "copying from the GPU");
  }

  void exclusiveSum(Span<int64_t> values) override { cuda::exclusiveSum(*this, values); }

  int64_t reduce(Span<const int64_t> values, Reduction reduction) override {
    return cuda::reduce(*this, values, reduction);
  }

  void sortByKey(Span<int64_t> keys, Span<int64_t> values) override {
    cuda::sortByKey(*this, keys, values);
  }

 private:
  std::string name_;
};

}  // namespace

void cuda::check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    clearLastError();
    throw DeviceError(fmt::format("{} while {}", cudaGetErrorString(status), action));
  }
}

std::unique_ptr<Device> makeCudaDevice() {
  int driverVersion = 0;
  cuda::check(cudaDriverGetVersion(&driverVersion), "asking for the driver's version");
  if (driverVersion == 0) {
    throw NoGpu("no NVIDIA driver is installed");
  }

  int gpus = 0;
  const cudaError_t status = cudaGetDeviceCount(&gpus);
  if (status == cudaErrorNoDevice || status == cudaErrorStubLibrary ||
      (status == cudaSuccess && gpus == 0)) {
    clearLastError();
    throw NoGpu("no GPU is visible");
  }
  cuda::check(status, "looking for a GPU");

  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, 0), "asking for the GPU's name");
  return std::make_unique<CudaDevice>(properties.name);
}

}  // namespace batchscope
