#pragma once

// The rules on grids, markers and segments, which need no dumped position ids.

#include "engine/positions/expansion.h"
#include "engine/positions/verdicts.h"
#include "engine/positions/walk.h"

namespace batchscope::positions {

/// Runs stages 1 to 3, and returns the last that ran. A compact prompt, if it is allowed, ends the
/// check with a warning.
int checkPrompt(Device& device, const PreparedPrompt& prepared, bool allowsCompact,
                Verdicts& verdicts);

/// What a variant does to time.
void checkVideoTime(const Prompt& prompt, const Walk& walk, const std::string& tensor,
                    Verdicts& verdicts);

/// For ids that number each vision segment as text. Nothing if there is none.
void reportOneDimensional(const Prompt& prompt, const std::string& tensor, std::string_view why,
                          Verdicts& verdicts);

}  // namespace batchscope::positions
