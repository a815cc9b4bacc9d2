#pragma once

#include <cstdint>

#include "kernels/device/intrinsics.cuh"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/packing/rules/token_values.h"

namespace batchscope::packing {

struct FlagNonFinite {
  ValuesOnSlots table;
  Span<const uint8_t> facts;
  int64_t width;
  int64_t shift;
  bool hasLabels;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t column = slot.place - table.firstColumn;
    const int64_t entry =
        table.isOfRows ? slot.segment : slot.segment * (width - table.firstColumn) + column;
    flags[slot.index] = column >= 0 && counts(slot) && !isFinite(table.values[entry]) ? 1 : 0;
  }

  BATCHSCOPE_KERNEL bool counts(RaggedItem slot) const {
    using intake::SlotFact;
    const uint8_t own = facts[slot.index];
    if (table.isOfRows) {
      return (own & (SlotFact::OpensSequence | SlotFact::OpensLater)) == SlotFact::OpensSequence;
    }
    if (!hasLabels) {
      return (own & SlotFact::Real) != 0;
    }
    return slot.place >= shift && (facts[slot.index - shift] & SlotFact::Live) != 0;
  }
};

}  // namespace batchscope::packing
