// Finds the driver and its GPUs, and words its failures.

#include <tuple>

#include <fmt/core.h>

#include "kernels/device/cuda_device.h"
#include "kernels/device/cuda_support.h"

namespace batchscope::cuda {
namespace {

/// CUDA writes 12.4 as 12040.
constexpr int majorOf(int version) {
  return version / 1000;
}

std::string releaseOf(int version) {
  return fmt::format("{}.{}", majorOf(version), version % 1000 / 10);
}

/// A runtime works with every driver of its major version.
std::string driverNeeded() {
  constexpr int major = majorOf(CUDART_VERSION);
  const std::string need = fmt::format("this build needs one for CUDA {}.0", major);
  switch (major) {
    case 12:
      return need + ", which is driver 525 or later";
    case 13:
      return need + ", which is driver 580 or later";
    default:
      return need + " or later";
  }
}

std::string remedyFor(cudaError_t status) {
  switch (status) {
    case cudaErrorInsufficientDriver:
      return "; " + driverNeeded();
    case cudaErrorUnsupportedPtxVersion:
      return fmt::format("; on this GPU, this build needs a driver for CUDA {} or later",
                         releaseOf(CUDART_VERSION));
    case cudaErrorNoKernelImageForDevice:
      return "; build again on this machine, with a toolkit that knows this GPU";
    default:
      return {};
  }
}

void requireDriver() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "asking for the driver's version");
  if (version == 0) {
    throw NoGpu("no NVIDIA driver is installed");
  }
  if (majorOf(version) < majorOf(CUDART_VERSION)) {
    throw DeviceError(fmt::format("the NVIDIA driver is for CUDA {}, and {}", releaseOf(version),
                                  driverNeeded()));
  }
}

std::string uuidText(const cudaUUID_t& uuid) {
  std::string text = "GPU";
  for (int index = 0; index < 16; ++index) {
    const bool startsGroup = index == 0 || (index >= 4 && index <= 10 && index % 2 == 0);
    text +=
        fmt::format("{}{:02x}", startsGroup ? "-" : "", static_cast<uint8_t>(uuid.bytes[index]));
  }
  return text;
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    ignoreFailure(status);
    throw DeviceError(
        fmt::format("{} while {}{}", cudaGetErrorString(status), action, remedyFor(status)));
  }
}

void ignoreFailure(cudaError_t status) {
  if (status != cudaSuccess) {
    // A failed call is also kept as the thread's last error, where the next launch would find it.
    std::ignore = cudaGetLastError();
  }
}

std::vector<GpuEntry> listGpus() {
  requireDriver();
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice || status == cudaErrorStubLibrary ||
      (status == cudaSuccess && count == 0)) {
    ignoreFailure(status);
    throw NoGpu("no GPU is visible");
  }
  check(status, "looking for a GPU");

  std::vector<GpuEntry> gpus;
  for (int number = 0; number < count; ++number) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, number), "asking for a GPU's name");
    gpus.push_back({number, properties.name, uuidText(properties.uuid)});
  }
  return gpus;
}

}  // namespace batchscope::cuda
