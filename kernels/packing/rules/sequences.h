#pragma once

#include "kernels/packing/rules/collated_slots.h"

namespace batchscope::packing {

// Both return slots in rising order, and pass over sequences of a single token. Devices agree
// exactly.

/// Lists the second token of each sequence that opens with BOS twice.
Buffer<const int64_t> listDoubleBos(Device& device, const CollatedSlots& batch, int64_t bosId);

/// Lists the first token of each sequence that has no live label. `evidence` is a LabelEvidence for
/// each slot.
Buffer<const int64_t> listUnsupervised(Device& device, const CollatedSlots& batch,
                                       Span<const uint8_t> evidence);

}  // namespace batchscope::packing
