#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"

namespace batchscope::packing {

struct FlagStrayChanges {
  Span<const int64_t> seqIdx;
  Span<const uint8_t> facts;
  Span<const int64_t> lastOffsets;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const bool compared = slot.place > 0 && slot.place < lastOffsets[slot.segment];
    const bool starts = (facts[slot.index] & intake::SlotFact::StartsSpan) != 0;
    flags[slot.index] =
        compared && (seqIdx[slot.index] != seqIdx[slot.index - 1]) != starts ? 1 : 0;
  }
};

}  // namespace batchscope::packing
