#include "kernels/device/device_runner.h"

#include <charconv>

#include <fmt/core.h>

#include "kernels/device/background_gpu.h"
#include "kernels/device/cpu_device.h"
#include "kernels/device/cuda_device.h"
#include "kernels/device/self_check.h"
#include "kernels/device/strict_device.h"

namespace batchscope {
namespace {

/// Returns the N of "cuda:N", and 0 for "cuda".
std::optional<int> gpuNumberIn(std::string_view choice) {
  constexpr std::string_view prefix = "cuda:";
  if (choice == "cuda") {
    return 0;
  }
  if (!choice.starts_with(prefix) || choice.substr(prefix.size()).starts_with('-')) {
    return std::nullopt;
  }
  int number = 0;
  const char* end = choice.data() + choice.size();
  const auto [stop, error] = std::from_chars(choice.data() + prefix.size(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

DeviceRunner::Opener openerFor(std::string_view choice) {
  if (!isDeviceChoice(choice)) {
    throw std::invalid_argument(fmt::format("there is no device named {}", choice));
  }
  if (choice == "strict") {
    return [] { return std::make_unique<StrictDevice>(); };
  }
  if (const std::optional<int> number = gpuNumberIn(choice)) {
    return [number = *number] {
      std::unique_ptr<Device> device = makeCudaDevice(number);
      requireRightAnswers(*device);
      return device;
    };
  }
  return makeCpuDevice;
}

constexpr std::string_view movedToCpu = " Running on the CPU instead.";

}  // namespace

bool isDeviceChoice(std::string_view text) {
  return text == "auto" || text == "cpu" || text == "strict" || gpuNumberIn(text);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): callers pass a setting's temporary text
DeviceRunner::DeviceRunner(std::string choice, AutoUse use)
    : DeviceRunner(openerFor(choice), choice == "auto" ? OnFailure::UseCpu : OnFailure::Throw) {
  if (choice == "auto") {
    autoUse_ = cudaIsBuiltIn() ? use : AutoUse::Cpu;
  }
}

DeviceRunner::DeviceRunner(Opener open, OnFailure onFailure)
    : open_(std::move(open)), onFailure_(onFailure) {}

DeviceRunner::~DeviceRunner() = default;

std::string DeviceRunner::description() {
  if (latestDescription_) {
    return *latestDescription_;
  }
  if (autoUse_) {
    return makeCpuDevice()->description();
  }
  return run([](const Device& device) { return device.description(); });
}

std::optional<std::string> DeviceRunner::takeNotice() {
  if (const std::optional<std::string> problem =
          background_ ? background_->takeProblem() : std::nullopt) {
    notice_ = *problem + std::string(movedToCpu);
  }
  return std::exchange(notice_, std::nullopt);
}

std::shared_ptr<Device> DeviceRunner::startJob() {
  if (autoUse_ == AutoUse::Eager && !background_) {
    background_ = std::make_unique<BackgroundGpu>();
  }
  auto turn = background_ ? background_->takeTurn() : BackgroundGpu::Turn();
  latestDescription_.reset();
  Device& device = turn.gpu != nullptr ? *turn.gpu : ownDevice();
  latestDescription_ = device.description();
  running_ = &device;
  return {&device, [this, turn = std::move(turn)](Device* used) {
            running_ = nullptr;
            if (auto* gpu = dynamic_cast<GpuDevice*>(used)) {
              gpu->releaseSpareMemory();
            }
          }};
}

Device& DeviceRunner::ownDevice() {
  if (!device_) {
    device_ = open_();
  }
  return *device_;
}

void DeviceRunner::fallBackOrThrow(const DeviceError& error) {
  const std::string failure =
      fmt::format("{} cannot be used: {}.", latestDescription_.value_or("The GPU"), error.what());
  if (onFailure_ == OnFailure::Throw) {
    throw DeviceError(failure + " Use --device cpu.");
  }
  if (dynamic_cast<const NoGpu*>(&error) == nullptr) {
    notice_ = failure + std::string(movedToCpu);
  }
  if (autoUse_) {
    autoUse_ = AutoUse::Cpu;
  }
  background_.reset();
  device_ = makeCpuDevice();
  onFailure_ = OnFailure::Throw;
}

}  // namespace batchscope
