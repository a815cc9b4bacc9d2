#pragma once

#include "engine/core/dump.h"

namespace batchscope::intake {

/// The dump with each jagged nested tensor X of flat rows as the tensors `X.0`, `X.1`, ...
/// One whose offsets do not fit its values is skipped.
Dump withJaggedRows(const Dump& dump);

}  // namespace batchscope::intake
