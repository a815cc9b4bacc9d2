#pragma once

#include <cstdint>

#include "kernels/device/span.h"

namespace batchscope {

enum class DType : uint8_t {
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float16,
  BFloat16,
  Float32,
  Float64,
  Float8E4M3,
  Float8E5M2,
};

BATCHSCOPE_KERNEL int64_t sizeOf(DType dtype) {
  switch (dtype) {
    case DType::Int64:
    case DType::UInt64:
    case DType::Float64:
      return 8;
    case DType::Int32:
    case DType::UInt32:
    case DType::Float32:
      return 4;
    case DType::Int16:
    case DType::UInt16:
    case DType::Float16:
    case DType::BFloat16:
      return 2;
    default:
      return 1;
  }
}

BATCHSCOPE_KERNEL bool isFloat(DType dtype) {
  return dtype >= DType::Float16;
}

BATCHSCOPE_KERNEL bool isInteger(DType dtype) {
  return dtype != DType::Bool && !isFloat(dtype);
}

}  // namespace batchscope
