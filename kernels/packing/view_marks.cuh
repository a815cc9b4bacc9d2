#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

struct MarkSourceTokens {
  Span<const uint8_t> tokenMarks;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t token) const {
    const uint8_t made = tokenMarks[token];
    int result = SlotMark::Padding;
    if ((made & TokenMark::Text) != 0) {
      result =
          (made & TokenMark::Target) != 0 ? SlotMark::Text | SlotMark::Trained : SlotMark::Text;
    } else if ((made & TokenMark::Placeholder) != 0) {
      result = SlotMark::Spliced;
    } else if ((made & TokenMark::KeptPad) != 0) {
      result = SlotMark::KeptPad;
    }
    marks[token] =
        static_cast<uint8_t>(result | ((made & TokenMark::AnyWarning) != 0 ? SlotMark::Warned : 0));
  }
};

struct MarkCollatedSlots {
  Span<const int64_t> ids;  ///< It is empty if the batch has no ids.
  Span<const uint8_t> facts;
  Span<const int64_t> placeholderIds;
  int64_t shift;
  Span<uint8_t> slotMarks;
  Span<uint8_t> tokenMarks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t at = slot.index;
    const int kind = kindOf(at);
    slotMarks[at] = static_cast<uint8_t>(kind | trainedIfLive(at));
    tokenMarks[at] =
        static_cast<uint8_t>(kind | (slot.place >= shift ? trainedIfLive(at - shift) : 0));
  }

  BATCHSCOPE_KERNEL int trainedIfLive(int64_t slot) const {
    return (facts[slot] & intake::SlotFact::Live) != 0 ? SlotMark::Trained : 0;
  }

  BATCHSCOPE_KERNEL int kindOf(int64_t slot) const {
    if ((facts[slot] & intake::SlotFact::Real) == 0) {
      return SlotMark::Padding;
    }
    for (int64_t which = 0; !ids.empty() && which < placeholderIds.size(); ++which) {
      if (ids[slot] == placeholderIds[which]) {
        return SlotMark::Spliced;
      }
    }
    return SlotMark::Text;
  }
};

}  // namespace batchscope::packing
