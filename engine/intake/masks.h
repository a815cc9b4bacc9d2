#pragma once

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Deals with an `attention_mask` that is not a plain one. Offsets that are stored under that name
/// become `cu_seq_lens_q`; a square mask becomes the batch's `squareMask` and a 0/1 mask.
void interpretMask(const Context& context, Batch& batch);

}  // namespace batchscope::intake
