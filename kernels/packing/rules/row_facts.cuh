#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"

namespace batchscope::packing {

/// Reads the facts of a row's slots. Any index is allowed, and one outside the row has none.
struct RowFacts {
  Span<const uint8_t> facts;
  int64_t begin;
  int64_t end;

  BATCHSCOPE_KERNEL static RowFacts around(Span<const uint8_t> allFacts,
                                           Span<const int64_t> rowOffsets, int64_t slot) {
    const int64_t row = lastAtMost(rowOffsets, slot);
    return {allFacts, rowOffsets[row], rowOffsets[row + 1]};
  }

  BATCHSCOPE_KERNEL bool has(int64_t slot, uint8_t fact) const {
    return slot >= begin && slot < end && (facts[slot] & fact) != 0;
  }

  /// Returns whether a slot and the one before it are in one sequence.
  BATCHSCOPE_KERNEL bool continues(int64_t slot) const {
    return has(slot, intake::SlotFact::Real) && has(slot - 1, intake::SlotFact::Real) &&
           !has(slot, intake::SlotFact::StartsSpan);
  }
};

/// Answers RowFacts::continues for the slot at `offset` without a branch, with all bits or none.
BATCHSCOPE_KERNEL uint8_t continuesAt(Span<const uint8_t> facts, RaggedItem slot, int offset) {
  using intake::SlotFact;
  if (!slot.reaches(offset - 1) || !slot.reaches(offset)) {
    return 0;
  }
  const uint8_t own = facts[slot.index + offset] & (SlotFact::Real | SlotFact::StartsSpan);
  const uint8_t previous = facts[slot.index + offset - 1] & SlotFact::Real;
  return bitsIf(own == SlotFact::Real) & bitsIf(previous != 0);
}

}  // namespace batchscope::packing
