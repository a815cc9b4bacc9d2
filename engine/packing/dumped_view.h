#pragma once

#include "engine/packing/batch_view.h"
#include "engine/report/report.h"

namespace batchscope::packing {

/// Returns a collated batch as it is, with the findings of its report marked in it. It runs no
/// rule. Throws Error if the batch is not collated, or if the area refused it.
BatchView viewAsDumped(const Context& context, const intake::Batch& batch,
                       const BatchReport& report);

}  // namespace batchscope::packing
