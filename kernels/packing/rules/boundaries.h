#pragma once

#include "kernels/packing/rules/collated_slots.h"

namespace batchscope::packing {

/// Lists the slots before a row's last offset where `seq_idx` changes and no span starts, or the
/// reverse. Devices agree exactly.
Buffer<const int64_t> listStrayChanges(Device& device, const CollatedSlots& batch,
                                       Span<const int64_t> lastOffsets);

}  // namespace batchscope::packing
