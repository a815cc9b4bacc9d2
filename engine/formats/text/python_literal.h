#pragma once

#include <string_view>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Returns whether a text starts as something that Python printed.
bool startsAsPythonLiteral(std::string_view text);

/// Reads what a Python prompt prints for containers, numbers, tensors and arrays. Throws Error.
Value readPythonLiteral(std::string_view text, Reading& reading);

}  // namespace batchscope::formats
