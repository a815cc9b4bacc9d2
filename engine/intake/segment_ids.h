#pragma once

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Reads `segment_ids` as the numbers of a row's sequences, in a batch that has no other
/// boundaries. Numbers from 1 on are a mask, whose 0 is padding. BERT's token types, which go by
/// the same name, are left alone.
void interpretSegmentIds(const Context& context, Batch& batch);

}  // namespace batchscope::intake
