#pragma once

#include "kernels/intake/starts.cuh"
#include "kernels/packing/rules/positions.h"
#include "kernels/packing/rules/row_facts.cuh"

namespace batchscope::packing {

struct FindPositionFaults {
  static constexpr bool gainsFromAvx512 = true;

  Span<const int64_t> positions;
  Span<const uint8_t> facts;
  int64_t width;
  int64_t base;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t at = slot.index;
    const int64_t previous = positions[slot.reaches(-1) ? at - 1 : at];
    const uint8_t notReset = bitsIf((facts[at] & intake::SlotFact::OpensLater) != 0) &
                             bitsIf(positions[at] != base, PositionFault::NotReset);
    const uint8_t breaks =
        continuesAt(facts, slot, 0) & bitsIf(!intake::followsBy(1, previous, positions[at]));
    const uint8_t kindOfBreak =
        PositionFault::Break | bitsIf(2 * slot.place != width, PositionFault::BreakOffCentre);
    faults[at] = notReset | (breaks & kindOfBreak);
  }
};

}  // namespace batchscope::packing
