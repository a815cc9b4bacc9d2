#pragma once

#include "engine/core/dump.h"
#include "engine/intake/limits.h"

namespace batchscope::intake {

/// Returns the dump with each jagged nested tensor X cut into the tensors `X.0`, `X.1` and so on,
/// if its rows are flat or hold 3D position ids. One whose offsets do not fit its values is marked
/// as skipped.
Dump withJaggedRows(const Dump& dump, CutBudget& budget);

}  // namespace batchscope::intake
