#pragma once

#include <optional>
#include <string>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Reads YAML by the 1.2 core schema. Returns nothing if its root is neither a mapping nor a
/// sequence. Throws Error for text that is no YAML, with a message that ends with `otherwise`.
std::optional<Value> readYaml(const std::string& text, Reading& reading,
                              std::string_view otherwise);

}  // namespace batchscope::formats
