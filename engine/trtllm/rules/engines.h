#pragma once

#include "engine/trtllm/inventory.h"
#include "engine/trtllm/rules/inspection.h"

namespace batchscope::trtllm {

inline constexpr std::string_view configFileName = "config.json";

/// Runs the rules on an engine's folder that exists. Of its files, only config.json is opened.
void checkEngine(Inspection& inspection, const EngineEntry& engine);

}  // namespace batchscope::trtllm
