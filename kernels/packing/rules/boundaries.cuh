#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/packing/rules/row_facts.cuh"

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

struct FlagInnerResets {
  Span<const uint8_t> facts;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const bool resets =
        continuesAt(facts, slot, 0) != 0 &&
        (facts[slot.index] & ~facts[slot.index - 1] & intake::SlotFact::AtZero) != 0;
    flags[slot.index] = resets ? 1 : 0;
  }
};

}  // namespace batchscope::packing
