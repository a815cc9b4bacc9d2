#pragma once

#include "engine/positions/positions_view.h"
#include "engine/tokenizer/tokenizer.h"
#include "widgets/common/details_panel.h"

namespace batchscope::widgets {

/// Spells out a token or a range of them. For none, the whole batch.
Details detailsOf(const positions::PositionsView& view, const tokenizer::Tokenizer* tokenizer,
                  IndexRange tokens);

/// "the dump matches hf-4.51, vllm · 12 tokens differ"
std::string verdictOf(const positions::PositionsView& view);

}  // namespace batchscope::widgets
