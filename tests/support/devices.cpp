#include "tests/support/devices.h"

#include <QtGlobal>

#include "kernels/device/cpu_device.h"
#include "kernels/device/cuda_device.h"
#include "kernels/device/strict_device.h"

namespace batchscope::test {
namespace {

Device& sharedStrictDevice() {
  static StrictDevice device;
  return device;
}

std::unique_ptr<Device> gpuIfAny() {
  try {
    return makeCudaDevice();
  } catch (const DeviceError& error) {
    qInfo("CUDA is not tested: %s", error.what());
    return nullptr;
  }
}

}  // namespace

const std::vector<Device*>& allDevices() {
  static const std::unique_ptr<Device> cpu = makeCpuDevice();
  static const std::unique_ptr<Device> gpu = gpuIfAny();
  static const std::vector<Device*> devices =
      gpu ? std::vector{cpu.get(), &sharedStrictDevice(), gpu.get()}
          : std::vector{cpu.get(), &sharedStrictDevice()};
  return devices;
}

Context contextOn(Device& device) {
  static Progress unwatched;
  return {device, unwatched};
}

Context strictContext() {
  return contextOn(sharedStrictDevice());
}

}  // namespace batchscope::test
