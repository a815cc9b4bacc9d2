#pragma once

// The details of a batch that was packed here.

#include "widgets/packing/detail_rows.h"

namespace batchscope::widgets {

Details packedBatchDetails(const packing::BatchView& view);
Details packedSlotDetails(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer,
                          int64_t slot);
Details sourceTokenDetails(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer,
                           int64_t token);
Details sourceRangeDetails(const packing::BatchView& view, IndexRange tokens);

}  // namespace batchscope::widgets
