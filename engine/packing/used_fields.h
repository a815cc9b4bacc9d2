#pragma once

#include <string>
#include <vector>

#include "engine/intake/collated.h"

namespace batchscope::packing {

/// Returns the names of the fields that the reading of a batch, and the rules on it, go by.
std::vector<std::string> usedFieldsOf(const intake::Batch& batch, const intake::Collated& collated);

}  // namespace batchscope::packing
