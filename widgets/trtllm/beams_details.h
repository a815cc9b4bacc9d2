#pragma once

#include <string>

#include <QString>

#include "widgets/common/details_panel.h"
#include "widgets/trtllm/beams_state.h"

namespace batchscope::widgets {

/// Returns the details of the selected token and its row, or those of the spec if none is selected.
Details detailsOf(const BeamsState& state);

Details detailsOfToken(const BeamsState& state, TokenPlace place);

/// Returns the tokens of a prompt or of a beam as text, or as a Python list without a tokenizer.
std::string textOfRow(const BeamsState& state, TokenPlace place);

/// Returns a text such as "parts at step 4 · ends after 7".
std::string courseOfBeam(const trtllm::Results& results, int64_t row);

/// Returns a text such as "−0.42".
QString logProbText(float logProb);

}  // namespace batchscope::widgets
