#pragma once

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Returns whether a mask for ids of these rows and columns only stands in for one. NeMo stores a 1
/// for each row where attention needs no mask.
bool isDummyMask(const Tensor& mask, const Shape& rows);

/// Deals with an `attention_mask` that is not a plain one. Offsets that are stored under that name
/// become `cu_seq_lens_q`; a square mask becomes the batch's `squareMask` and a 0/1 mask. Of a dict
/// of masks it takes that for full attention, and it drops a dummy and the columns of a cache.
void interpretMask(const Context& context, Batch& batch);

}  // namespace batchscope::intake
