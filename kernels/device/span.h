#pragma once

#include <cstdint>
#include <type_traits>

/// Marks a function that is compiled for the host and for the GPU.
#ifdef __CUDACC__
#define BATCHSCOPE_KERNEL __host__ __device__ inline
#else
#define BATCHSCOPE_KERNEL inline
#endif

namespace batchscope {

namespace strict {

/// Whether this thread runs a launch of the strict device. Each such launch has a thread of its
/// own, so the answer never changes for a caller. That lets the CPU device rule it out once per
/// chunk, after which the compiler drops every check from the loop.
[[gnu::const]] bool onLaunchThread() noexcept;

[[noreturn]] void failOutOfRange(int64_t first, int64_t count, int64_t size);
[[noreturn]] void failMisaligned(int64_t alignment);

}  // namespace strict

template <class T>
class Buffer;

/// A kernel's view of device memory. Only a Buffer can make one, so it never points to memory
/// that a GPU cannot reach.
template <class T>
class Span {
 public:
  Span() = default;

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  BATCHSCOPE_KERNEL Span(const Span<Mutable>& other) : data_(other.data_), size_(other.size_) {}

  BATCHSCOPE_KERNEL int64_t size() const { return size_; }

  BATCHSCOPE_KERNEL bool empty() const { return size_ == 0; }

  BATCHSCOPE_KERNEL T& operator[](int64_t index) const { return *address(index, 1); }

  /// The device address of `count` elements. For back ends and the access helpers.
  BATCHSCOPE_KERNEL T* address(int64_t first, [[maybe_unused]] int64_t count) const {
#ifndef __CUDA_ARCH__
    if (strict::onLaunchThread() && (first < 0 || first > size_ - count)) {
      strict::failOutOfRange(first, count, size_);
    }
#endif
    return data_ + first;
  }

  BATCHSCOPE_KERNEL T* address() const { return data_; }

  BATCHSCOPE_KERNEL Span first(int64_t count) const { return {address(0, count), count}; }

 private:
  template <class>
  friend class Buffer;
  template <class>
  friend class Span;

  BATCHSCOPE_KERNEL Span(T* data, int64_t size) : data_(data), size_(size) {}

  T* data_ = nullptr;
  int64_t size_ = 0;
};

}  // namespace batchscope
