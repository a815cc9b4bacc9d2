#pragma once

#include "engine/bev/summary.h"
#include "engine/report/area_result.h"

namespace batchscope::bev {

/// Runs every rule that a problem allows. The result keeps a PoolingSummary.
AreaCheck checkProblem(const Context& context, const Problem& problem);

/// Checks the pooling of a batch. Throws Error if the batch has too little to pool or to build
/// ranks from.
AreaCheck checkPooling(const Context& context, const intake::Batch& batch);

}  // namespace batchscope::bev
