#pragma once

// The few operations that a kernel body cannot write in plain C++ for every device.

#include <cfloat>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/device/span.h"

namespace batchscope {

template <class T>
BATCHSCOPE_KERNEL T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
BATCHSCOPE_KERNEL T greater(T a, T b) {
  return a < b ? b : a;
}

BATCHSCOPE_KERNEL int64_t divideRoundingUp(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

/// For numbers that are not negative. Most processors divide 32 bits several times quicker.
BATCHSCOPE_KERNEL int64_t quotientOf(int64_t value, int64_t divisor) {
  if ((value | divisor) <= UINT32_MAX) {
    return static_cast<uint32_t>(value) / static_cast<uint32_t>(divisor);
  }
  return value / divisor;
}

/// `condition ? bits : 0`, in a form that never becomes a branch and so lets a loop be vectorised.
BATCHSCOPE_KERNEL uint8_t bitsIf(bool condition, int bits = 0xff) {
  return static_cast<uint8_t>(-static_cast<int>(condition) & bits);
}

template <class To, class From>
BATCHSCOPE_KERNEL To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

BATCHSCOPE_KERNEL int countOnes(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// The bits must not be 0.
BATCHSCOPE_KERNEL int lowestOne(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

BATCHSCOPE_KERNEL bool isNan(float value) {
  return (bitCast<uint32_t>(value) & 0x7fffffffU) > 0x7f800000U;
}

BATCHSCOPE_KERNEL bool isNan(double value) {
  return (bitCast<uint64_t>(value) & 0x7fffffffffffffffU) > 0x7ff0000000000000U;
}

BATCHSCOPE_KERNEL bool isFinite(float value) {
  return value >= -FLT_MAX && value <= FLT_MAX;
}

BATCHSCOPE_KERNEL bool isFinite(double value) {
  return value >= -DBL_MAX && value <= DBL_MAX;
}

/// The last index in [low, high) whose entry is at most `value`. Those entries must not fall.
template <class T>
BATCHSCOPE_KERNEL int64_t lastAtMost(Span<const T> sorted, T value, int64_t low, int64_t high) {
  while (high - low > 1) {
    const int64_t middle = low + (high - low) / 2;
    if (sorted[middle] <= value) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

BATCHSCOPE_KERNEL int64_t lastAtMost(Span<const int64_t> sorted, int64_t value) {
  return lastAtMost(sorted, value, 0, sorted.size());
}

enum class Atomic : uint8_t { Add, Min, Max };

/// Combines `value` into `target`. All three operations give one result in any order.
template <Atomic Operation>
BATCHSCOPE_KERNEL void atomically(int64_t& target, int64_t value) {
#ifdef __CUDA_ARCH__
  if constexpr (Operation == Atomic::Add) {
    atomicAdd(reinterpret_cast<unsigned long long*>(&target),
              static_cast<unsigned long long>(value));
  } else if constexpr (Operation == Atomic::Min) {
    atomicMin(reinterpret_cast<long long*>(&target), static_cast<long long>(value));
  } else {
    atomicMax(reinterpret_cast<long long*>(&target), static_cast<long long>(value));
  }
#else
  if constexpr (Operation == Atomic::Add) {
    __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
  } else {
    int64_t seen = __atomic_load_n(&target, __ATOMIC_RELAXED);
    while ((Operation == Atomic::Min ? value < seen : value > seen) &&
           !__atomic_compare_exchange_n(&target, &seen, value, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
  }
#endif
}

/// Sets a flag that other items may be setting too. A CPU looks first, since cores that keep
/// writing to one cache line stall each other.
BATCHSCOPE_KERNEL void raiseFlag(uint8_t& flag) {
#ifdef __CUDA_ARCH__
  flag = 1;
#else
  if (__atomic_load_n(&flag, __ATOMIC_RELAXED) != 1) {
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
  }
#endif
}

/// Has a CPU start to load an element that a later item needs. A GPU hides such waits by itself.
template <class T>
BATCHSCOPE_KERNEL void prefetch([[maybe_unused]] Span<T> elements, [[maybe_unused]] int64_t index) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(elements.address(index, 1));
#endif
}

/// What a GPU thread moves in one instruction. nvcc emits 16-byte accesses for no looser type.
struct alignas(16) Wide {
  uint64_t low = 0;
  uint64_t high = 0;
};

inline constexpr int wideBytes = sizeof(Wide);

/// A misaligned access faults on a GPU and works on a CPU, so the strict device refuses it.
template <class T>
BATCHSCOPE_KERNEL void assertAligned([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  if (strict::onLaunchThread() && reinterpret_cast<uintptr_t>(address) % alignof(T) != 0) {
    strict::failMisaligned(alignof(T));
  }
#endif
}

/// Reads the T at a byte offset, which must be aligned for it.
template <class T>
BATCHSCOPE_KERNEL T loadAligned(Span<const std::byte> bytes, int64_t offset) {
  const std::byte* address = bytes.address(offset, sizeof(T));
  assertAligned<T>(address);
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const T*>(address);
#else
  T value;
  memcpy(&value, address, sizeof(T));
  return value;
#endif
}

template <class T>
BATCHSCOPE_KERNEL void storeAligned(Span<std::byte> bytes, int64_t offset, T value) {
  std::byte* address = bytes.address(offset, sizeof(T));
  assertAligned<T>(address);
#ifdef __CUDA_ARCH__
  *reinterpret_cast<T*>(address) = value;
#else
  memcpy(address, &value, sizeof(T));
#endif
}

template <class T, int Width>
struct Lanes {
  T values[Width];
};

/// Reads neighbouring elements: on a GPU in one instruction, if they are aligned and fill it.
template <int Width, class T>
BATCHSCOPE_KERNEL Lanes<T, Width> loadLanes(Span<const T> elements, int64_t first,
                                            [[maybe_unused]] bool isAligned) {
  const T* address = elements.address(first, Width);
  if constexpr (sizeof(T) * Width == wideBytes) {
    if (isAligned) {
      assertAligned<Wide>(address);
#ifdef __CUDA_ARCH__
      return bitCast<Lanes<T, Width>>(*reinterpret_cast<const Wide*>(address));
#endif
    }
  }
  Lanes<T, Width> lanes;
  for (int lane = 0; lane < Width; ++lane) {
    lanes.values[lane] = address[lane];
  }
  return lanes;
}

}  // namespace batchscope
