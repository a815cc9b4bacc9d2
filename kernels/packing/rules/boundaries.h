#pragma once

#include "kernels/packing/rules/collated_slots.h"

namespace batchscope::packing {

/// Lists the slots before a row's last offset where `seq_idx` changes and no span starts, or the
/// reverse. Devices agree exactly.
Buffer<const int64_t> listStrayChanges(Device& device, const CollatedSlots& batch,
                                       Span<const int64_t> lastOffsets);

/// Lists the tokens inside a sequence whose position is 0, where that of the one before is not.
Buffer<const int64_t> listInnerResets(Device& device, const CollatedSlots& batch);

}  // namespace batchscope::packing
