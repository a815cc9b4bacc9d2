#pragma once

// Conversions of stored elements. Devices agree exactly, NaN payloads aside.

#include <cstddef>
#include <cstdint>

#include "kernels/common/dtype.h"
#include "kernels/device/buffer.h"

namespace batchscope {

/// A tensor's elements on a device, as they were stored.
struct StoredElements {
  Buffer<const std::byte> bytes;
  DType dtype = DType::UInt8;

  int64_t size() const { return bytes.size() / sizeOf(dtype); }
};

inline StoredElements asStored(const Buffer<const float>& values) {
  return {values.as<const std::byte>(), DType::Float32};
}

/// Converts integer and bool elements, and no floats. A uint64 keeps its bits.
Buffer<const int64_t> toInt64(Device& device, const StoredElements& elements);

/// Converts elements of any dtype. Floats round away from zero, so that only a zero becomes 0. One
/// that is too large becomes the extreme of its sign, and NaN becomes INT64_MIN.
Buffer<const int64_t> toWholeNumbers(Device& device, const StoredElements& elements);

/// The values must fit in 32 bits.
Buffer<const int32_t> toInt32(Device& device, const Buffer<const int64_t>& values);

Buffer<const float> toFloat32(Device& device, const StoredElements& elements);
Buffer<const double> toFloat64(Device& device, const StoredElements& elements);

/// Returns 1 for each element that is not zero, and 0 for any other.
Buffer<const uint8_t> toFlags(Device& device, const StoredElements& elements);

}  // namespace batchscope
