#pragma once

// A typed layout describes a prompt in words, so that a user can see what position ids it would
// get.

#include <string_view>

#include "engine/core/dump.h"
#include "engine/core/progress.h"
#include "engine/core/settings.h"

namespace batchscope::positions {

inline constexpr std::string_view exampleLayout =
    "text 4, image 8x12, text 3, video 4x6x8 @1.5, text 5";

/// Returns a batch of one row, with the ids of the model that the settings name, else of
/// qwen2.5-vl. Grids are in patches, and `@` gives a video's seconds for each step. Throws Error,
/// quoting the item at fault.
Dump dumpOfLayout(std::string_view layout, const Settings& settings, Progress& progress);

}  // namespace batchscope::positions
