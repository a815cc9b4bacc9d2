#pragma once

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Joins image and video grids that are stored row by row, or one by one, into one tensor each, and
/// likewise the seconds of videos.
void joinGrids(const Context& context, Batch& batch);

}  // namespace batchscope::intake
