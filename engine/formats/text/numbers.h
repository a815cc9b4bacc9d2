#pragma once

#include <optional>
#include <string_view>

#include "engine/formats/tree.h"

namespace batchscope::formats {

/// Digits alone are an exact integer, or a string if they are past int64. With a point or an
/// exponent, or as nan or inf, they are the nearest double. Nothing if `text` is no number.
std::optional<Value> parseNumber(std::string_view text, Tree& tree);

/// A little-endian two's-complement integer of any length; past int64, its digits as a string.
Value integerOfBytes(std::string_view bytes, Tree& tree);

}  // namespace batchscope::formats
