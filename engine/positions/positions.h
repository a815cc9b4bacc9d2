#pragma once

// The rest of the engine, other areas included, may use this much of position ids.

#include "engine/area/area.h"

namespace batchscope::positions {

const Area& area();

/// Returns the preset that --model or --config names, or an empty text if they name none.
std::string nameOfGivenModel(const Settings& settings, Progress& progress);

}  // namespace batchscope::positions
