#pragma once

#include <string>
#include <vector>

#include "engine/audit/checker.h"

namespace batchscope::audit {

/// Waits for the shards that the newest step of a run lacks, as long as its trainer seems to be
/// writing them, and returns the step as it is then. `paths` are looked through for new files.
CheckedStep waitForShards(CheckedStep step, const std::vector<std::string>& paths, RunNames names,
                          Checker& checker, Progress& progress);

}  // namespace batchscope::audit
