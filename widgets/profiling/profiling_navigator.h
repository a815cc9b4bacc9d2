#pragma once

// These functions turn keys, findings and typed places into changes of the state, which must have a
// table.

#include <string>
#include <vector>

#include "widgets/common/move.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

void performInProfile(Move move, ProfilingState& state);

/// Selects the next or previous offender of `findings` by table and row, and wraps around.
void stepThroughFindings(ProfilingState& state, const std::vector<Finding>& findings,
                         int direction);

/// Of a file's several tables, shows the first whose axes and keys fit these fields best.
void showTableThatKnows(ProfilingState& state, const std::vector<profiling::Assignment>& fields);

/// Draws a curve that is typical of the comparison's slowest group.
void showWorstCurve(ProfilingState& state);

/// Takes ROW, TABLE or TABLE:ROW. Throws Error if there is no such place.
void goToTableRow(ProfilingState& state, const std::string& place);

}  // namespace batchscope::widgets
