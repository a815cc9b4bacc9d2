#pragma once

#include <string>

#include <QString>

#include "widgets/common/details_panel.h"
#include "widgets/trtllm/beams_state.h"

namespace batchscope::widgets {

/// Of the selected token and its row; with none, of the spec.
Details detailsOf(const BeamsState& state);

Details detailsOfToken(const BeamsState& state, TokenPlace place);

/// The tokens of a prompt or of a beam, decoded, or else as a Python list.
std::string textOfRow(const BeamsState& state, TokenPlace place);

/// "parts at step 4 · ends after 7"
std::string courseOfBeam(const trtllm::Results& results, int64_t row);

/// "−0.42"
QString logProbText(float logProb);

}  // namespace batchscope::widgets
