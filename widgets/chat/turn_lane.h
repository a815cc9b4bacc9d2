#pragma once

#include "engine/packing/view_turns.h"
#include "widgets/common/lane.h"

namespace batchscope::widgets {

/// Returns the lane of turns, coloured by role. The turns must outlive it.
Lane turnLane(const packing::ShownTurns& turns);

}  // namespace batchscope::widgets
