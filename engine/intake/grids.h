#pragma once

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Joins image and video grids that are stored row by row, or one by one, into one tensor each. It
/// joins the seconds of videos in the same way.
void joinGrids(const Context& context, Batch& batch);

}  // namespace batchscope::intake
