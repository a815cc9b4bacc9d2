#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "kernels/device/device.h"
#include "kernels/device/host_array.h"
#include "kernels/device/span.h"

namespace batchscope {

template <class T>
class Fetch;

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
      device.copyToDevice(memory_.get(), host.template as<std::byte>());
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

  /// A part of this buffer, without a copy. Only one from its start is aligned for wide loads.
  Buffer slice(int64_t first, int64_t count) const {
    if (first < 0 || count < 0 || first > size_ - count) {
      strict::failOutOfRange(first, count, size_);
    }
    Buffer part;
    part.memory_ = std::shared_ptr<void>(memory_, static_cast<Element*>(memory_.get()) + first);
    part.size_ = count;
    return part;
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

  /// Waits for the device. The CPU device hands over its own memory, so write no more to a
  /// downloaded buffer.
  HostArray<Element> download(Device& device) const { return Fetch<Element>(device, *this).get(); }

 private:
  friend class Fetch<Element>;

  template <class>
  friend class Buffer;

  std::shared_ptr<void> memory_;
  int64_t size_ = 0;
};

/// A download that is under way. The first one that is read waits for the device, and so brings
/// all the others that were begun before. It must not outlive the device.
template <class T>
class Fetch {
 public:
  Fetch() = default;

  /// These values are on the host already.
  explicit Fetch(HostArray<T> values) : values_(std::move(values)) {}

  Fetch(Device& device, const Buffer<const T>& buffer) {
    if (device.sharesHostMemory() || buffer.empty()) {
      values_ = {buffer.memory_, buffer.size_};
      return;
    }
    values_ = HostArray<T>(buffer.size());
    device.copyToHost(values_.template as<std::byte>(), buffer.memory_.get());
    device_ = &device;
    waitsBefore_ = device.waits();
  }

  bool hasArrived() const { return device_ == nullptr || device_->waits() > waitsBefore_; }

  const HostArray<T>& get() const {
    if (!hasArrived()) {
      device_->wait();
    }
    return values_;
  }

  T operator[](int64_t index) const { return get()[index]; }

 private:
  HostArray<T> values_;
  Device* device_ = nullptr;
  int64_t waitsBefore_ = 0;
};

template <class T>
Buffer<const T> upload(Device& device, const HostArray<T>& host) {
  return {device, host};
}

template <class T>
Buffer<const T> upload(Device& device, const std::vector<T>& host) {
  return {device, HostArray<T>::copyOf(host)};
}

/// An upload that kernels may write to.
template <std::ranges::sized_range Range>
auto writableCopy(Device& device, const Range& values) {
  using T = std::ranges::range_value_t<Range>;
  Buffer<T> buffer(device, std::ranges::ssize(values));
  if (!buffer.empty()) {
    device.copyToDevice(buffer.span().address(),
                        HostArray<T>::copyOf(values).template as<std::byte>());
  }
  return buffer;
}

/// Waits for the device, so keep it out of loops.
template <class T>
std::remove_const_t<T> downloadOne(Device& device, Span<T> span, int64_t index) {
  if (index < 0 || index >= span.size()) {
    strict::failOutOfRange(index, 1, span.size());
  }
  if (device.sharesHostMemory()) {
    return span[index];
  }
  const HostArray<std::remove_const_t<T>> value(1);
  device.copyToHost(value.template as<std::byte>(), span.address() + index);
  device.wait();
  return value[0];
}

}  // namespace batchscope
