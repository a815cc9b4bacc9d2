#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

namespace batchscope {

/// Uninitialised memory, aligned for any vector register. Throws std::bad_alloc.
std::shared_ptr<void> allocateHostMemory(int64_t bytes);

template <class T>
int64_t bytesOfArray(int64_t size) {
  int64_t bytes = 0;
  if (size < 0 || __builtin_mul_overflow(size, int64_t{sizeof(T)}, &bytes)) {
    throw std::bad_alloc();
  }
  return bytes;
}

/// An array in host memory. Copies share the elements: fill it first, then hand it on.
template <class T>
class HostArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  HostArray() = default;

  /// The elements are not initialised.
  explicit HostArray(int64_t size) : HostArray(allocateHostMemory(bytesOfArray<T>(size)), size) {}

  HostArray(std::shared_ptr<void> memory, int64_t size) : memory_(std::move(memory)), size_(size) {}

  template <std::ranges::sized_range Range>
  static HostArray copyOf(const Range& values) {
    HostArray array(std::ranges::ssize(values));
    // GCC 12's ranges::copy goes element by element if its source is const.
    std::copy_n(std::ranges::begin(values), array.size(), array.data());
    return array;
  }

  int64_t size() const { return size_; }

  bool empty() const { return size_ == 0; }

  T* data() { return static_cast<T*>(memory_.get()); }

  const T* data() const { return static_cast<const T*>(memory_.get()); }

  T& operator[](int64_t index) { return data()[index]; }

  const T& operator[](int64_t index) const { return data()[index]; }

  const T* begin() const { return data(); }

  const T* end() const { return data() + size_; }

  std::span<T> writable() { return {data(), static_cast<size_t>(size_)}; }

  const std::shared_ptr<void>& memory() const { return memory_; }

  /// A part of this array, without a copy.
  HostArray slice(int64_t first, int64_t count) const {
    return {std::shared_ptr<void>(memory_, static_cast<T*>(memory_.get()) + first), count};
  }

  /// The same memory as elements of another type.
  template <class Other>
  HostArray<Other> as() const {
    return {memory_, size_ * int64_t{sizeof(T)} / int64_t{sizeof(Other)}};
  }

 private:
  std::shared_ptr<void> memory_;
  int64_t size_ = 0;
};

using Bytes = HostArray<std::byte>;

}  // namespace batchscope
