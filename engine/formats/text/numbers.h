#pragma once

#include <optional>
#include <string_view>

#include "engine/formats/tree.h"

namespace batchscope::formats {

/// Returns the number that a text spells, or nothing if it spells none. Digits alone are an exact
/// integer, or a string if they are past int64. With a point or an exponent, or as nan or inf, they
/// are the nearest double.
std::optional<Value> parseNumber(std::string_view text, Tree& tree);

/// Reads a little-endian two's-complement integer of any length. Past int64, it returns the digits
/// as a string.
Value integerOfBytes(std::string_view bytes, Tree& tree);

}  // namespace batchscope::formats
