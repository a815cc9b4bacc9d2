#pragma once

#include "engine/intake/collated.h"
#include "engine/packing/check_summary.h"
#include "engine/report/finding.h"

namespace batchscope::packing {

struct CheckedBatch {
  CheckSummary summary;
  Verdicts verdicts;
};

/// Runs the rules on a collated batch. Whatever is wrong with it is a finding.
CheckedBatch checkCollated(const Context& context, const intake::Batch& batch,
                           const intake::Collated& collated);

}  // namespace batchscope::packing
