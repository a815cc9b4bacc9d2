#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "kernels/device/host_array.h"
#include "kernels/device/span.h"

namespace batchscope {

enum class DeviceKind : uint8_t { Cpu, Cuda, Strict };

enum class Reduction : uint8_t { Sum, Min, Max };

/// The device cannot do the work, as when its memory is full. The CPU may still manage.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The strict device caught a kernel doing what would go wrong on a GPU: a bug of ours.
class KernelFault : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Where kernels run. Use it through buffer.h, launch.h and algorithms.h, which handle empty
/// input: the methods here are only called with at least one element.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual DeviceKind kind() const = 0;

  /// For people, such as "CPU, 16 threads".
  virtual std::string description() const = 0;

  /// Uninitialised and aligned to at least 16 bytes. The memory may outlive the device.
  virtual std::shared_ptr<void> allocate(int64_t bytes) = 0;

  // All work is queued, and runs in its order. So a copy keeps its host array until `wait` returns,
  // and only then is the target of a download filled.

  virtual void copyToDevice(void* target, const Bytes& source) = 0;
  virtual void copyToHost(Bytes target, const void* source) = 0;
  virtual void copyWithin(void* target, const void* source, int64_t bytes) = 0;

  virtual void exclusiveSum(Span<int64_t> values) = 0;
  virtual void reduce(Span<const int64_t> values, Reduction reduction, Span<int64_t> result) = 0;
  virtual void sortByKey(Span<int64_t> keys, Span<int64_t> values) = 0;

  /// Returns when all queued work is done. A GPU stands idle from then until the next launch, so
  /// ask for all that is needed before reading any of it: see Fetch.
  void wait() {
    finishWork();
    ++waits_;
  }

  int64_t waits() const { return waits_; }

  /// Runs `work` and waits for all that it has launched. A GPU times that on its own clock.
  virtual double millisecondsOf(const std::function<void()>& work);

  bool sharesHostMemory() const { return kind() == DeviceKind::Cpu; }

 protected:
  virtual void finishWork() = 0;

 private:
  int64_t waits_ = 0;
};

}  // namespace batchscope
