#pragma once

#include <string>

#include "engine/core/context.h"
#include "engine/positions/model.h"

namespace batchscope::positions {

/// Returns the preset of a Hugging Face config.json's `model_type`, with the values that the file
/// has. Throws Unsupported as requireSupportedType does, and otherwise an Error that names the
/// file.
Model readModelConfig(const std::string& path, Progress& progress);

/// Throws Unsupported for a `model_type` that is listed as one whose position ids we cannot
/// compute.
void requireSupportedType(std::string_view type);

/// Throws Error, naming `source`, unless they are three counts of a sane size.
std::array<int64_t, 3> checkedSection(const std::vector<int64_t>& counts, std::string_view source);

}  // namespace batchscope::positions
