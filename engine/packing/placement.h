#pragma once

#include "engine/packing/geometry.h"
#include "kernels/packing/slots.h"

namespace batchscope::packing {

/// cu_seqlens is int32.
inline constexpr int64_t maxSlots = 2'147'483'647;

/// The slots that sequences of these lengths take in either layout. It may be past maxSlots.
int64_t thdSlotCount(const HostArray<int64_t>& lengths, const Geometry& geometry);
int64_t bshdSlotCount(const HostArray<int64_t>& lengths);

/// Throws Error if the slots are more than maxSlots.
Placement placeSequences(const HostArray<int64_t>& lengths, const Geometry& geometry);

}  // namespace batchscope::packing
