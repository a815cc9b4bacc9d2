#pragma once

#include <optional>
#include <string>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// YAML by the 1.2 core schema. Nothing if its root is neither a mapping nor a sequence. Throws
/// Error for text that is no YAML.
std::optional<Value> readYaml(const std::string& text, Reading& reading);

}  // namespace batchscope::formats
