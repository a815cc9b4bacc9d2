#pragma once

#include "engine/packing/batch_view.h"
#include "engine/tokenizer/tokenizer.h"
#include "widgets/common/details_panel.h"
#include "widgets/common/selection.h"

namespace batchscope::widgets {

/// Spells out a slot, a token, or a range of either. An empty selection gives the details of the
/// whole batch.
Details detailsOf(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer,
                  Selection selection);

}  // namespace batchscope::widgets
