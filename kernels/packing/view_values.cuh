#pragma once

#include <cstdint>

#include "kernels/device/intrinsics.cuh"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/packing/value_marks.h"

namespace batchscope::packing {

struct PlaceValues {
  Span<const float> table;
  ValuePlacement placement;
  Span<const uint8_t> slotMarks;
  Span<float> values;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    constexpr uint32_t quietNan = 0x7fc00000U;
    const int64_t column = placement.isOfRows ? 0 : slot.place - placement.firstColumn;
    float value = 0;
    int mark = 0;
    if (column >= 0 && column < placement.width) {
      value = table[slot.segment * placement.width + column];
      const bool isShown = (slotMarks[slot.index] & placement.shownOn) != 0;
      mark = isShown || (!placement.isOfRows && !isFinite(value)) ? markOf(value) : 0;
    }
    values[slot.index] = mark == ValueMark::Finite ? value : bitCast<float>(quietNan);
    marks[slot.index] = static_cast<uint8_t>(mark);
  }

  BATCHSCOPE_KERNEL static int markOf(float value) {
    if (isFinite(value)) {
      return ValueMark::Finite;
    }
    if (isNan(value)) {
      return ValueMark::NonFinite | ValueMark::Nan;
    }
    return ValueMark::NonFinite | (value > 0 ? ValueMark::PlusInfinity : ValueMark::MinusInfinity);
  }
};

}  // namespace batchscope::packing
