#pragma once

#include "kernels/packing/rules/collated_slots.h"
#include "kernels/packing/rules/offenders.h"

namespace batchscope::packing {

// Both scans return slots in rising order, and pass over sequences of a single token. Devices agree
// exactly.

/// Finds the second token of each sequence that opens with BOS twice.
Offenders findDoubleBos(Device& device, const CollatedSlots& batch, int64_t bosId);

/// Finds the first token of each sequence that has no live label. `evidence` is a LabelEvidence for
/// each slot.
Offenders findUnsupervised(Device& device, const CollatedSlots& batch,
                           Span<const uint8_t> evidence);

}  // namespace batchscope::packing
