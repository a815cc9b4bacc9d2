#pragma once

#include <vector>

#include "engine/core/finding.h"
#include "engine/packing/pack_input.h"

namespace batchscope::packing {

/// The findings that the tokens' marks call for.
std::vector<Finding> packWarnings(Device& device, const PackInput& input,
                                  Span<const uint8_t> tokenMarks);

}  // namespace batchscope::packing
