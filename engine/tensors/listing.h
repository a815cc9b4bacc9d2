#pragma once

#include <string>
#include <vector>

#include "engine/core/dump.h"
#include "engine/tensors/statistics.h"

namespace batchscope::tensors {

/// Returns what `info --json` prints. `statistics` is empty, or has one item for each tensor.
std::string listingJson(const Dump& dump, const std::vector<Statistics>& statistics = {});

}  // namespace batchscope::tensors
