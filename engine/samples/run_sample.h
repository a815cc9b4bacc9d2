#pragma once

#include "engine/samples/files.h"

namespace batchscope::samples {

/// Returns a dump for each of 120 steps and 4 ranks. From step 3,990 on the batches grow longer,
/// one batch trains its padding, one rank's data loses its EOS for a while, and the last file is
/// cut off.
Files trainingRun();

}  // namespace batchscope::samples
