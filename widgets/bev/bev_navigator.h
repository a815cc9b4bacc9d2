#pragma once

#include <string_view>

#include "widgets/bev/bev_state.h"
#include "widgets/common/move.h"

namespace batchscope::widgets {

/// The state must have a result. Moves that need the engine are left to the workspace.
void performInBev(Move move, BevState& state);

/// Selects the cell "Y,X", "Z,Y,X" or "B,Z,Y,X", or the one of a rank. Throws Error if there is
/// none.
void goToCell(BevState& state, std::string_view place);

}  // namespace batchscope::widgets
