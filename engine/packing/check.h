#pragma once

#include "engine/intake/chunk.h"
#include "engine/intake/collated.h"
#include "engine/packing/check_summary.h"
#include "engine/report/finding.h"

namespace batchscope::packing {

struct CheckedBatch {
  CheckSummary summary;
  Verdicts verdicts;
  // A dataset adds these up, and reads its other chunks by the conventions of its first.
  intake::Census census;
  std::map<intake::Question, bool> answers;
  intake::Conventions conventions;
};

/// Runs the rules on a collated batch. Whatever is wrong with it is a finding.
CheckedBatch checkCollated(const Context& context, const intake::Batch& batch,
                           const intake::Collated& collated);

}  // namespace batchscope::packing
