#include "engine/core/element.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "engine/core/json_writer.h"
#include "kernels/common/elements.cuh"

namespace batchscope {
namespace {

template <class Stored>
Stored storedAt(const Bytes& bytes, int64_t index) {
  Stored value{};
  std::memcpy(&value, bytes.data() + index * int64_t{sizeof(Stored)}, sizeof(Stored));
  return value;
}

struct SmallFloat {
  int exponentBits;
  int mantissaBits;
  bool hasInfinity = true;

  uint64_t nearestBits(double value) const {
    const uint64_t signBit = uint64_t{1} << (exponentBits + mantissaBits);
    const uint64_t sign = std::signbit(value) ? signBit : 0;
    const uint64_t nan = signBit - 1;
    const uint64_t overflow = hasInfinity ? signBit - (uint64_t{1} << mantissaBits) : nan;
    if (!std::isfinite(value)) {
      return std::isnan(value) ? nan : sign | overflow;
    }

    // The mantissa is counted in units of the last place at this exponent, and is added to the
    // exponent's bits. So one that rounds up carries into the exponent.
    const int leastExponent = 2 - (1 << (exponentBits - 1));
    const int exponent = value == 0 ? leastExponent : std::max(std::ilogb(value), leastExponent);
    const auto steps =
        static_cast<uint64_t>(std::nearbyint(std::ldexp(std::abs(value), mantissaBits - exponent)));
    return sign |
           std::min((static_cast<uint64_t>(exponent - leastExponent) << mantissaBits) + steps,
                    overflow);
  }
};

std::string floatText(double value, DType dtype) {
  if (std::isnan(value)) {
    return "nan";
  }
  if (dtype == DType::Float64) {
    return fmt::format("{}", value);
  }
  for (int digits = 1; sizeOf(dtype) < 4 && digits <= 5; ++digits) {
    const std::string text = fmt::format("{:.{}g}", value, digits);
    double read = 0;
    std::from_chars(text.data(), text.data() + text.size(), read);
    // From 100 on the value is printed in full, since fewer digits would look like another number,
    // as 260 for 256.
    if (std::abs(value) < 100 && nearestFloatBits(read, dtype) == nearestFloatBits(value, dtype)) {
      return fmt::format("{}", read);
    }
  }
  return fmt::format("{}", static_cast<float>(value));
}

}  // namespace

Element elementAt(const Bytes& bytes, DType dtype, int64_t index) {
  switch (dtype) {
    case DType::Bool:
      return storedAt<uint8_t>(bytes, index) != 0;
    case DType::Int8:
      return int64_t{storedAt<int8_t>(bytes, index)};
    case DType::Int16:
      return int64_t{storedAt<int16_t>(bytes, index)};
    case DType::Int32:
      return int64_t{storedAt<int32_t>(bytes, index)};
    case DType::Int64:
      return storedAt<int64_t>(bytes, index);
    case DType::UInt8:
      return int64_t{storedAt<uint8_t>(bytes, index)};
    case DType::UInt16:
      return int64_t{storedAt<uint16_t>(bytes, index)};
    case DType::UInt32:
      return int64_t{storedAt<uint32_t>(bytes, index)};
    case DType::UInt64:
      return storedAt<uint64_t>(bytes, index);
    case DType::Float16:
      return double{fromFloat16(storedAt<uint16_t>(bytes, index))};
    case DType::BFloat16:
      return double{fromBFloat16(storedAt<uint16_t>(bytes, index))};
    case DType::Float32:
      return double{storedAt<float>(bytes, index)};
    case DType::Float8E4M3:
      return double{fromFloat8E4M3(storedAt<uint8_t>(bytes, index))};
    case DType::Float8E5M2:
      return double{fromFloat8E5M2(storedAt<uint8_t>(bytes, index))};
    case DType::Float64:
      break;
  }
  return storedAt<double>(bytes, index);
}

double toDouble(const Element& element) {
  return std::visit([](auto value) { return static_cast<double>(value); }, element);
}

std::string elementText(const Element& element, DType dtype) {
  if (const auto* real = std::get_if<double>(&element)) {
    return floatText(*real, dtype);
  }
  return std::visit([](auto value) { return fmt::format("{}", value); }, element);
}

void writeElement(JsonWriter& json, const Element& element) {
  if (const auto* truth = std::get_if<bool>(&element)) {
    json.boolean(*truth);
  } else if (const auto* integer = std::get_if<int64_t>(&element)) {
    json.integer(*integer);
  } else if (const auto* natural = std::get_if<uint64_t>(&element)) {
    json.unsignedInteger(*natural);
  } else {
    json.number(std::get<double>(element));
  }
}

uint64_t nearestFloatBits(double value, DType dtype) {
  switch (dtype) {
    case DType::Float16:
      return SmallFloat{5, 10}.nearestBits(value);
    case DType::BFloat16:
      return SmallFloat{8, 7}.nearestBits(value);
    case DType::Float32:
      return SmallFloat{8, 23}.nearestBits(value);
    case DType::Float8E4M3:
      return SmallFloat{4, 3, false}.nearestBits(value);
    case DType::Float8E5M2:
      return SmallFloat{5, 2}.nearestBits(value);
    default:
      return std::bit_cast<uint64_t>(value);
  }
}

}  // namespace batchscope
