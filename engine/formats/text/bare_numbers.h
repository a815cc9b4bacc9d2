#pragma once

#include <optional>
#include <string_view>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Reads rows of numbers as numpy.savetxt writes them, or as people type them. Returns nothing if
/// the text holds anything else. What may have been meant otherwise becomes the reading's doubt.
std::optional<Value> readBareNumbers(std::string_view text, Reading& reading);

/// Throws Error for a text in no known format, and names its first word that is no number.
[[noreturn]] void failAsUnknownText(std::string_view text, Reading& reading);

}  // namespace batchscope::formats
