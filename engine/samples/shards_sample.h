#pragma once

#include "engine/samples/files.h"

namespace batchscope::samples {

/// Returns a dump for each of 40 steps and 4 ranks, of which each two share a packed batch. One
/// label names the wrong token, one file is missing, and from step 29 on the data starts again.
Files shardedRun();

}  // namespace batchscope::samples
