#pragma once

// Scan, reduce and sort. They take integers only, so every device gives the same bits.

#include <array>
#include <cstdint>
#include <limits>

#include "kernels/device/buffer.h"

namespace batchscope {

constexpr int64_t identityOf(Reduction reduction) {
  switch (reduction) {
    case Reduction::Min:
      return std::numeric_limits<int64_t>::max();
    case Reduction::Max:
      return std::numeric_limits<int64_t>::min();
    case Reduction::Sum:
      break;
  }
  return 0;
}

constexpr int64_t combine(Reduction reduction, int64_t a, int64_t b) {
  switch (reduction) {
    case Reduction::Min:
      return b < a ? b : a;
    case Reduction::Max:
      return a < b ? b : a;
    case Reduction::Sum:
      break;
  }
  return a + b;
}

/// Replaces each value by the sum of those before it.
inline void exclusiveSum(Device& device, Span<int64_t> values) {
  if (!values.empty()) {
    device.exclusiveSum(values);
  }
}

/// The result has one element.
inline Fetch<int64_t> beginReduce(Device& device, Span<const int64_t> values, Reduction reduction) {
  if (values.empty()) {
    return Fetch(HostArray<int64_t>::copyOf(std::array{identityOf(reduction)}));
  }
  const Buffer<int64_t> result(device, 1);
  device.reduce(values, reduction, result);
  return {device, result};
}

/// Waits for the device.
inline int64_t reduce(Device& device, Span<const int64_t> values, Reduction reduction) {
  return beginReduce(device, values, reduction)[0];
}

/// Sorts both arrays by rising key. Equal keys keep their order.
inline void sortByKey(Device& device, Span<int64_t> keys, Span<int64_t> values) {
  if (keys.size() != values.size()) {
    throw KernelFault("sortByKey needs as many values as keys");
  }
  if (!keys.empty()) {
    device.sortByKey(keys, values);
  }
}

}  // namespace batchscope
