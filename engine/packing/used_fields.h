#pragma once

#include <string>
#include <vector>

#include "engine/intake/collated.h"
#include "engine/intake/token_values.h"

namespace batchscope::packing {

/// Returns the advantages, rewards and log-probabilities that the loss of a pair or a rollout
/// reads. In a preference batch, a signal with `isOfRows` may have a number for each pair, and not
/// for each row.
std::vector<intake::TokenValues> rewardSignalsOf(const intake::Batch& batch,
                                                 const intake::Collated& collated);

/// Returns the names of the fields that the reading of a batch, and the rules on it, go by.
std::vector<std::string> usedFieldsOf(const intake::Batch& batch, const intake::Collated& collated);

}  // namespace batchscope::packing
