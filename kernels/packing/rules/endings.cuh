#pragma once

#include <cstdint>

#include "kernels/common/maybe_id.h"
#include "kernels/packing/rules/endings.h"
#include "kernels/packing/rules/row_facts.cuh"

namespace batchscope::packing {

/// Runs over some slots.
struct MarkEndings {
  static constexpr int weight = 8;

  Span<const int64_t> slots;
  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  Span<const int64_t> listedIds;
  bool areExcluded;
  bool mayPad;
  int64_t shift;
  Span<const int64_t> rowOffsets;
  Span<uint8_t> endings;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const int64_t slot = slots[index];
    endings[index] = 0;
    if ((facts[slot] & intake::SlotFact::Real) == 0 ||
        isAmong(listedIds, ids[slot]) == areExcluded) {
      return;
    }
    const RowFacts row = RowFacts::around(facts, rowOffsets, slot);
    const bool repeats = isRepeat(row, slot);
    const bool isRepeated = isRepeat(row, slot + 1);
    const bool closes = !row.continues(slot + 1);
    const bool isTrained = row.has(slot - shift, intake::SlotFact::Live);
    const bool isDouble =
        repeats && !isRepeated && !isRepeat(row, slot - 1) && (isTrained || !mayPad);
    endings[index] = bitsIf(!repeats, Ending::OpensRun) | bitsIf(isDouble, Ending::IsDouble) |
                     bitsIf(repeats || isRepeated, Ending::IsInRun) |
                     bitsIf(closes, Ending::Closes) | bitsIf(isTrained, Ending::IsTrained) |
                     bitsIf(isDouble && closes, Ending::DoubleCloses);
  }

  BATCHSCOPE_KERNEL bool isRepeat(const RowFacts& row, int64_t slot) const {
    return row.continues(slot) && row.has(slot - 1, intake::SlotFact::Real) &&
           ids[slot] == ids[slot - 1];
  }
};

}  // namespace batchscope::packing
