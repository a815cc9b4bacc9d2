#pragma once

#include <vector>

#include "engine/packing/pack_input.h"
#include "engine/report/finding.h"

namespace batchscope::packing {

/// Returns the rules of `pack`, which judge the rows before they are packed.
RuleList packRules();

/// Returns the findings that the tokens' marks call for.
std::vector<Finding> packWarnings(Device& device, const PackInput& input,
                                  Span<const uint8_t> tokenMarks);

}  // namespace batchscope::packing
