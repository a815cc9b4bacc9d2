#pragma once

#include "engine/bev/summary.h"

namespace batchscope::bev {

struct Checked {
  PoolingSummary summary;
  Verdicts verdicts;
};

/// Runs every rule that a problem allows.
Checked checkProblem(const Context& context, const Problem& problem);

/// Throws Error if the batch has too little to pool or to build ranks from.
Checked checkPooling(const Context& context, const intake::Batch& batch);

}  // namespace batchscope::bev
