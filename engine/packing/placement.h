#pragma once

#include "engine/packing/geometry.h"
#include "kernels/packing/slots.h"

namespace batchscope::packing {

/// A pack can have no more slots than this, since cu_seqlens is int32.
inline constexpr int64_t maxSlots = 2'147'483'647;

/// These return how many slots sequences of these lengths take in each layout. The count may be
/// past maxSlots.
int64_t thdSlotCount(const HostArray<int64_t>& lengths, const Geometry& geometry);
int64_t bshdSlotCount(const HostArray<int64_t>& lengths);

/// Throws Error if the slots are more than maxSlots.
Placement placeSequences(const HostArray<int64_t>& lengths, const Geometry& geometry);

}  // namespace batchscope::packing
