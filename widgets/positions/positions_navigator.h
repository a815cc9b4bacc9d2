#pragma once

#include "widgets/common/move.h"
#include "widgets/positions/space_view.h"

namespace batchscope::widgets {

/// Carries out a move in the position views. Zooming acts on the 3D view if that has the focus,
/// else on the curves. There must be a result.
void performInPositions(Move move, PositionsState& state, SpaceView& space);

/// Selects the token at a slot, or the next real one, and brings it into sight.
void goToPromptSlot(PositionsState& state, int64_t slot);

}  // namespace batchscope::widgets
