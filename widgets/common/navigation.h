// The moves that mean the same in every workspace.
#pragma once

#include "widgets/common/axis_view.h"
#include "widgets/common/move.h"
#include "widgets/common/selection.h"

namespace batchscope::widgets {

/// Returns -1 for a move that goes left, up, back or out, and 1 for any other.
int directionOf(Move move);

/// Zooms, pans or fits; it ignores other moves. It zooms about `selected` if that is in sight.
void performOnAxis(Move move, AxisView& axis, IndexRange selected);

/// Clears the selection, or walks its history; it ignores other moves.
void performOnSelection(Move move, SelectionModel& selection);

}  // namespace batchscope::widgets
