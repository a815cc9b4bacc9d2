#pragma once

// These functions write findings as JSON. CheckReport::toJson is built from the same parts.

#include <vector>

#include "engine/core/json_writer.h"
#include "engine/report/finding.h"

namespace batchscope {

/// Writes the key `findings` and its array.
void writeFindings(JsonWriter& json, const std::vector<Finding>& findings);

/// Writes the key `not_checked` and its array.
void writeUnchecked(JsonWriter& json, const std::vector<Unchecked>& unchecked);

}  // namespace batchscope
