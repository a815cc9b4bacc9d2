#pragma once

#include "engine/core/dump.h"
#include "engine/intake/limits.h"

namespace batchscope::intake {

/// The dump with each jagged nested tensor X of flat rows, or of rows of 3D position ids, as the
/// tensors `X.0`, `X.1`, ... One whose offsets do not fit its values is skipped.
Dump withJaggedRows(const Dump& dump, CutBudget& budget);

}  // namespace batchscope::intake
