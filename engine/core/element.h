#pragma once

// These functions handle single elements of tensors, on the host.

#include <cstdint>
#include <string>
#include <variant>

#include "kernels/common/dtype.h"
#include "kernels/device/host_array.h"

namespace batchscope {

class JsonWriter;

/// Holds an element of any dtype exactly. Only a uint64 is unsigned.
using Element = std::variant<bool, int64_t, uint64_t, double>;

Element elementAt(const Bytes& bytes, DType dtype, int64_t index);

double toDouble(const Element& element);

/// Returns the shortest text that reads back as this value of that dtype.
std::string elementText(const Element& element, DType dtype);

void writeElement(JsonWriter& json, const Element& element);

/// Returns the bits of the value of a float dtype that is nearest to `value`. A tie goes to the
/// even one.
uint64_t nearestFloatBits(double value, DType dtype);

}  // namespace batchscope
