#pragma once

// The rows that the details of packed and of dumped batches share.

#include <string>

#include "engine/packing/batch_view.h"
#include "engine/tokenizer/tokenizer.h"
#include "widgets/common/details_panel.h"

namespace batchscope::widgets {

/// Returns a text such as "4" or "4 to 7".
std::string rangeText(IndexRange range);

/// Adds each finding that a token is an offender of, with the expected and the actual value.
void addFindings(Details& details, const packing::BatchView& view,
                 const tokenizer::Tokenizer* tokenizer, int64_t token);

void addRank(Details& details, const packing::BatchView& view, int64_t slot);

/// Adds what each of the batch's other tensors holds for a slot.
void addValues(Details& details, const packing::BatchView& view, int64_t slot);

/// Adds how many of these slots are of each kind.
void addTotals(Details& details, const packing::BatchView& view, IndexRange slots);

}  // namespace batchscope::widgets
