#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "kernels/device/device.h"

namespace batchscope {

class BackgroundGpu;

/// What `auto` means to a front end. It never means a GPU on which another process computes.
/// A command keeps to the CPU, since starting CUDA and uploading cost it more than a GPU saves.
enum class AutoUse : uint8_t {
  Cpu,    ///< The CPU. No library of the GPU's driver is loaded.
  Eager,  ///< The first run starts a free GPU in the background. Until then, the CPU.
};

/// Whether the text is auto, cpu, strict, cuda, or cuda:N with a number N.
bool isDeviceChoice(std::string_view text);

/// Chooses a device when it is first needed, and reruns work on the CPU if that device fails.
/// Use it from one thread at a time.
///
/// Under `auto` one run may get another device than the last, so no Buffer may be kept between
/// runs. A GPU that `auto` took loses its context when the runner leaves it, so a program that
/// itself uses CUDA must keep to AutoUse::Cpu.
class DeviceRunner {
 public:
  using Opener = std::function<std::unique_ptr<Device>()>;

  enum class OnFailure : uint8_t { Throw, UseCpu };

  /// Throws std::invalid_argument unless isDeviceChoice(choice). Only auto falls back.
  explicit DeviceRunner(std::string choice, AutoUse use = AutoUse::Cpu);
  DeviceRunner(Opener open, OnFailure onFailure);
  DeviceRunner(const DeviceRunner&) = delete;
  DeviceRunner& operator=(const DeviceRunner&) = delete;
  ~DeviceRunner();

  /// Returns `work(device)`. The work may run twice, so it must leave nothing half done.
  template <class Work>
  auto run(const Work& work) {
    if (running_ != nullptr) {
      // A run within a run stays on its device, and leaves a failure to the outer one.
      return work(*running_);
    }
    try {
      return work(*startJob());
    } catch (const DeviceError& error) {
      fallBackOrThrow(error);
    }
    return work(*startJob());
  }

  /// The device of the latest run. Before the first, a named device is opened, and `auto` says CPU.
  std::string description();

  /// Says, once, why the work moved to the CPU.
  std::optional<std::string> takeNotice();

 private:
  /// The job lasts as long as the pointer. A GPU then gives back the memory that the job has freed.
  std::shared_ptr<Device> startJob();

  /// Returns the device of a job that does not get the background's GPU.
  Device& ownDevice();

  void fallBackOrThrow(const DeviceError& error);

  Opener open_;
  OnFailure onFailure_;
  std::optional<AutoUse> autoUse_;  ///< empty for a named device
  std::unique_ptr<Device> device_;
  std::unique_ptr<BackgroundGpu> background_;
  Device* running_ = nullptr;
  std::optional<std::string> latestDescription_;
  std::optional<std::string> notice_;
};

}  // namespace batchscope
