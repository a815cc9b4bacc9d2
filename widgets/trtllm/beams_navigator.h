#pragma once

// Moves the selection among prompts and beams.

#include <string>

#include "widgets/common/move.h"
#include "widgets/trtllm/beams_state.h"

namespace batchscope::widgets {

void performInBeams(Move move, BeamsState& state);

/// Selects the finding's first offender, if it is in a file that is on screen.
void selectOffender(BeamsState& state, const Finding& finding);

/// `place` is PROMPT, PROMPT,BEAM or PROMPT,BEAM,STEP. Throws Error if there is no such place.
void goToBeam(BeamsState& state, const std::string& place);

}  // namespace batchscope::widgets
