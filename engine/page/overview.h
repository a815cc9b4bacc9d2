#pragma once

#include "engine/audit/run.h"
#include "engine/packing/batch_view.h"
#include "engine/page/lanes.h"

namespace batchscope::page {

/// Draws what the slots hold, what is trained, and where the findings are. `anchorOf` gives the
/// anchor that a finding leads to, or an empty text.
Html overviewOfBatch(const packing::BatchView& view,
                     const std::function<std::string(const Finding&)>& anchorOf);

/// Draws the verdict and the figures of each dump.
Html overviewOfRun(const audit::Run& run);

}  // namespace batchscope::page
