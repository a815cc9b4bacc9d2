#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "kernels/device/device.h"

namespace batchscope {

/// Chooses a device when it is first needed, and reruns work on the CPU if that device fails.
/// Use it from one thread at a time.
class DeviceRunner {
 public:
  using Opener = std::function<std::unique_ptr<Device>()>;

  enum class OnFailure : uint8_t { Throw, UseCpu };

  /// `name` is auto, cpu, cuda or strict. Only auto falls back.
  explicit DeviceRunner(std::string_view name);
  DeviceRunner(Opener open, OnFailure onFailure);

  /// Returns `work(device)`. The work may run twice, so it must leave nothing half done.
  template <class Work>
  auto run(const Work& work) {
    try {
      return work(device());
    } catch (const DeviceError& error) {
      fallBackOrThrow(error);
    }
    return work(device());
  }

  /// The device of the latest run.
  std::string description();

  /// Says, once, why the work moved to the CPU.
  std::optional<std::string> takeNotice() { return std::exchange(notice_, std::nullopt); }

 private:
  Device& device();
  void fallBackOrThrow(const DeviceError& error);

  Opener open_;
  OnFailure onFailure_;
  std::unique_ptr<Device> device_;
  std::optional<std::string> notice_;
};

}  // namespace batchscope
