#pragma once

#include "engine/intake/collated.h"
#include "engine/packing/check_summary.h"

namespace batchscope::packing {

/// Runs the rules on a collated batch. Whatever is wrong with it is a finding.
CheckSummary checkCollated(const Context& context, const intake::Batch& batch,
                           const intake::Collated& collated);

}  // namespace batchscope::packing
