#pragma once

// The rest of the engine, other areas included, may use this much of position ids.

#include <array>

#include "engine/area/area.h"

namespace batchscope::positions {

const Area& area();

/// The sizes t, h and w of an image or a video, counted in patches.
using Grid = std::array<int64_t, 3>;

/// Returns the product of the entries. It is 0 if one is below 1, and INT64_MAX if it would
/// overflow.
int64_t productOf(const Grid& grid);

/// Returns the preset that --model or --config names, or an empty text if they name none.
std::string nameOfGivenModel(const Settings& settings, Progress& progress);

}  // namespace batchscope::positions
