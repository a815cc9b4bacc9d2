#pragma once

// The rules on the tensors that come with the ids: pixels, token types and deltas.

#include <vector>

#include "engine/positions/expansion.h"
#include "engine/positions/verdicts.h"

namespace batchscope::positions {

void checkSideTensors(const Context& context, const PreparedPrompt& prepared, Verdicts& verdicts,
                      std::vector<Unchecked>& unchecked);

}  // namespace batchscope::positions
