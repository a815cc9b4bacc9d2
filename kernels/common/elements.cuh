#pragma once

// Reads stored elements of any dtype, so that no kernel has to be compiled once for each.

#include <cstddef>
#include <cstdint>

#include "kernels/common/dtype.h"
#include "kernels/device/intrinsics.cuh"

namespace batchscope {

BATCHSCOPE_KERNEL float fromBFloat16(uint16_t bits) {
  return bitCast<float>(uint32_t{bits} << 16U);
}

BATCHSCOPE_KERNEL float fromFloat16(uint16_t bits) {
  const uint32_t sign = (bits & 0x8000U) << 16U;
  const uint32_t magnitude = (bits & 0x7fffU) << 13U;
  if ((bits & 0x7c00U) == 0x7c00U) {
    return bitCast<float>(sign | magnitude | 0x7f800000U);
  }
  // Scaling corrects the exponent's bias, and is exact for subnormal numbers too.
  return bitCast<float>(sign | magnitude) * 0x1p112F;
}

BATCHSCOPE_KERNEL float fromFloat8E5M2(uint8_t bits) {
  return fromFloat16(static_cast<uint16_t>(uint32_t{bits} << 8U));
}

BATCHSCOPE_KERNEL float fromFloat8E4M3(uint8_t bits) {
  const uint32_t sign = (bits & 0x80U) << 24U;
  if ((bits & 0x7fU) == 0x7fU) {
    return bitCast<float>(sign | 0x7fc00000U);
  }
  return bitCast<float>(sign | (bits & 0x7fU) << 20U) * 0x1p120F;
}

struct ElementView {
  Span<const std::byte> bytes;
  DType dtype = DType::UInt8;

  BATCHSCOPE_KERNEL int64_t size() const { return bytes.size() / sizeOf(dtype); }

  /// Calls `use(read)`, where `read(index)` gives an element in the narrowest C++ type that holds
  /// it. Loop inside `use`, and the dtype is looked at only once.
  template <class Use>
  BATCHSCOPE_KERNEL void withReader(const Use& use) const {
    switch (dtype) {
      case DType::Bool:
        return use([this](int64_t index) { return stored<uint8_t>(index) != 0; });
      case DType::Int8:
        return use([this](int64_t index) { return stored<int8_t>(index); });
      case DType::Int16:
        return use([this](int64_t index) { return stored<int16_t>(index); });
      case DType::Int32:
        return use([this](int64_t index) { return stored<int32_t>(index); });
      case DType::Int64:
        return use([this](int64_t index) { return stored<int64_t>(index); });
      case DType::UInt8:
        return use([this](int64_t index) { return stored<uint8_t>(index); });
      case DType::UInt16:
        return use([this](int64_t index) { return stored<uint16_t>(index); });
      case DType::UInt32:
        return use([this](int64_t index) { return stored<uint32_t>(index); });
      case DType::UInt64:
        return use([this](int64_t index) { return stored<uint64_t>(index); });
      case DType::Float16:
        return use([this](int64_t index) { return fromFloat16(stored<uint16_t>(index)); });
      case DType::BFloat16:
        return use([this](int64_t index) { return fromBFloat16(stored<uint16_t>(index)); });
      case DType::Float32:
        return use([this](int64_t index) { return stored<float>(index); });
      case DType::Float64:
        return use([this](int64_t index) { return stored<double>(index); });
      case DType::Float8E4M3:
        return use([this](int64_t index) { return fromFloat8E4M3(stored<uint8_t>(index)); });
      case DType::Float8E5M2:
        return use([this](int64_t index) { return fromFloat8E5M2(stored<uint8_t>(index)); });
    }
  }

  BATCHSCOPE_KERNEL double numberAt(int64_t index) const {
    double number = 0;
    withReader([&](const auto& read) { number = static_cast<double>(read(index)); });
    return number;
  }

  template <class Stored>
  BATCHSCOPE_KERNEL Stored stored(int64_t index) const {
    return loadAligned<Stored>(bytes, index * int64_t{sizeof(Stored)});
  }
};

}  // namespace batchscope
