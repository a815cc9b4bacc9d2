#pragma once

#include "engine/positions/positions_view.h"
#include "engine/tokenizer/tokenizer.h"
#include "widgets/common/details_panel.h"

namespace batchscope::widgets {

/// Returns the details of a token or a range of them, or of the whole batch for an empty range.
Details detailsOf(const positions::PositionsView& view, const tokenizer::Tokenizer* tokenizer,
                  IndexRange tokens);

/// Returns a text such as "the dump matches hf-4.51, vllm · dump equals hf-4.51".
std::string verdictOf(const positions::PositionsView& view);

/// Returns a token's ids as "t,h,w". An asterisk follows if they differ, as a cue that needs no
/// colour vision.
QString patchIdsText(const positions::PositionsView& view, int64_t token);

}  // namespace batchscope::widgets
