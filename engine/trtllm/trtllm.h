#pragma once

// The public header of TensorRT-LLM's resources. The rest of the engine, other areas included, may
// use it.

#include "engine/area/area.h"
#include "engine/report/report.h"
#include "engine/trtllm/scan.h"

namespace batchscope::trtllm {

const Area& area();

/// Scans a whole tree. The result keeps the Scan, whose verdicts have been moved out of it.
AreaCheck checkForReport(const Context& context, const ResourceTree& tree,
                         const Settings& settings);

/// Returns the scan that the report on a tree has kept, with the report's verdicts.
Scan scanOf(const CheckReport& report);

}  // namespace batchscope::trtllm
