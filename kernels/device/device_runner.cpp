#include "kernels/device/device_runner.h"

#include <numeric>

#include <fmt/core.h>

#include "kernels/common/marks.h"
#include "kernels/device/buffer.h"
#include "kernels/device/cpu_device.h"
#include "kernels/device/cuda_device.h"
#include "kernels/device/strict_device.h"

namespace batchscope {
namespace {

/// A GPU may answer and still be useless: full, or too old for the code that was built in. This
/// takes it through copies, launches and a library scan.
void requireRightAnswers(Device& device) {
  constexpr int64_t count = 4096;
  HostArray<uint8_t> marks(count);
  std::iota(marks.data(), marks.data() + count, uint8_t{0});

  const HostArray<int64_t> odd = listMarked(device, upload(device, marks), 1).download(device);
  bool right = odd.size() == count / 2;
  for (int64_t index = 0; right && index < odd.size(); ++index) {
    right = odd[index] == 2 * index + 1;
  }
  if (!right) {
    throw DeviceError("it gave a wrong answer in its self-check");
  }
}

DeviceRunner::Opener openerFor(std::string_view name) {
  if (name == "cpu") {
    return makeCpuDevice;
  }
  if (name == "strict") {
    return [] { return std::make_unique<StrictDevice>(); };
  }
  if (name != "cuda" && name != "auto") {
    throw std::invalid_argument(fmt::format("there is no device named {}", name));
  }
  return [] {
    std::unique_ptr<Device> device = makeCudaDevice();
    requireRightAnswers(*device);
    return device;
  };
}

}  // namespace

DeviceRunner::DeviceRunner(std::string_view name)
    : DeviceRunner(openerFor(name), name == "auto" ? OnFailure::UseCpu : OnFailure::Throw) {}

DeviceRunner::DeviceRunner(Opener open, OnFailure onFailure)
    : open_(std::move(open)), onFailure_(onFailure) {}

std::string DeviceRunner::description() {
  return run([](const Device& device) { return device.description(); });
}

Device& DeviceRunner::device() {
  if (!device_) {
    device_ = open_();
  }
  return *device_;
}

void DeviceRunner::fallBackOrThrow(const DeviceError& error) {
  const std::string failure = fmt::format(
      "{} cannot be used: {}.", device_ ? device_->description() : "The GPU", error.what());
  if (onFailure_ == OnFailure::Throw) {
    throw DeviceError(failure + " Use --device cpu.");
  }
  if (dynamic_cast<const NoGpu*>(&error) == nullptr) {
    notice_ = failure + " Running on the CPU instead.";
  }
  device_ = makeCpuDevice();
  onFailure_ = OnFailure::Throw;
}

}  // namespace batchscope
