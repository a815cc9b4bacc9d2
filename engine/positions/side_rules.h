#pragma once

// The rules on the tensors that come with the ids: pixels, token types and deltas.

#include <vector>

#include "engine/positions/expansion.h"
#include "engine/positions/verdicts.h"

namespace batchscope::positions {

void checkSideTensors(const Context& context, const PreparedPrompt& prepared, Verdicts& verdicts,
                      std::vector<Unchecked>& unchecked);

/// That of --variant, or else those that are taken to be right.
std::vector<const Variant*> acceptedVariants(const PreparedPrompt& prepared);

/// Makes a finding a warning, and says why, if it may be due to seconds that had to be assumed.
void softenIfTimeIsAssumed(const Prompt& prompt, Finding& finding);

}  // namespace batchscope::positions
