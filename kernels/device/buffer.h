#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "kernels/device/device.h"
#include "kernels/device/host_array.h"
#include "kernels/device/span.h"

namespace batchscope {

/// An array in device memory. Copies share the elements. It converts to a Span, for kernels.
template <class T>
class Buffer {
 public:
  using Element = std::remove_const_t<T>;

  Buffer() = default;

  /// The elements are not initialised.
  Buffer(Device& device, int64_t size) : size_(size) {
    if (size != 0) {
      memory_ = device.allocate(bytesOfArray<T>(size));
    }
  }

  /// An upload. It is read-only because the CPU device uses the host's memory without a copy.
  Buffer(Device& device, const HostArray<Element>& host)
    requires std::is_const_v<T>
      : size_(host.size()) {
    if (device.sharesHostMemory()) {
      memory_ = host.memory();
    } else if (size_ != 0) {
      memory_ = device.allocate(bytesOfArray<T>(size_));
      device.copyToDevice(memory_.get(), host.data(), bytesOfArray<T>(size_));
    }
  }

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  Buffer(const Buffer<Mutable>& other) : memory_(other.memory_), size_(other.size_) {}

  int64_t size() const { return size_; }

  bool empty() const { return size_ == 0; }

  Span<T> span() const { return {static_cast<T*>(memory_.get()), size_}; }

  template <class Viewed>
    requires std::is_same_v<Viewed, T> || std::is_same_v<Viewed, const T>
  operator Span<Viewed>() const {
    return span();
  }

  /// The same memory as elements of another type.
  template <class Other>
    requires(std::is_const_v<Other> || !std::is_const_v<T>)
  Buffer<Other> as() const {
    Buffer<Other> other;
    other.memory_ = memory_;
    other.size_ = size_ * int64_t{sizeof(T)} / int64_t{sizeof(Other)};
    return other;
  }

  /// The CPU device hands over its own memory, so write no more to a downloaded buffer.
  HostArray<Element> download(Device& device) const {
    if (device.sharesHostMemory() || empty()) {
      return {memory_, size_};
    }
    HostArray<Element> host(size_);
    device.copyToHost(host.data(), memory_.get(), bytesOfArray<T>(size_));
    return host;
  }

 private:
  template <class>
  friend class Buffer;

  std::shared_ptr<void> memory_;
  int64_t size_ = 0;
};

template <class T>
Buffer<const T> upload(Device& device, const HostArray<T>& host) {
  return {device, host};
}

template <class T>
Buffer<const T> upload(Device& device, const std::vector<T>& host) {
  return {device, HostArray<T>::copyOf(host)};
}

/// Waits for the device, so keep it out of loops.
template <class T>
std::remove_const_t<T> downloadOne(Device& device, Span<T> span, int64_t index) {
  if (index < 0 || index >= span.size()) {
    strict::failOutOfRange(index, 1, span.size());
  }
  std::remove_const_t<T> value{};
  device.copyToHost(&value, span.address() + index, sizeof(T));
  return value;
}

}  // namespace batchscope
