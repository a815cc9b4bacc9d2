#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"

namespace batchscope::intake {

/// Returns whether `value` is `previous + step`, without overflowing on absurd values.
BATCHSCOPE_KERNEL bool followsBy(int64_t step, int64_t previous, int64_t value) {
  const uint64_t rise = static_cast<uint64_t>(value) - static_cast<uint64_t>(previous);
  return (bitsIf(value >= previous) & bitsIf(rise == static_cast<uint64_t>(step))) != 0;
}

struct MarkRunStarts {
  Span<const int64_t> values;  ///< If it is empty, each row is one run.
  int64_t step;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const bool starts =
        !slot.reaches(-1) ||
        (!values.empty() && !followsBy(step, values[slot.index - 1], values[slot.index]));
    marks[slot.index] = starts ? StartMark::Starts : 0;
  }
};

struct HideMasked {
  Span<const int64_t> values;
  Span<const int64_t> mask;
  int64_t hidden;
  Span<int64_t> target;

  BATCHSCOPE_KERNEL void operator()(int64_t slot) const {
    target[slot] = mask[slot] != 0 ? values[slot] : hidden;
  }
};

struct MarkResets {
  Span<const int64_t> positions;
  Span<const int64_t> mask;  ///< An empty mask hides nothing.
  Span<const int64_t> base;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    if (!slot.reaches(-1)) {
      marks[slot.index] = StartMark::Starts;
      return;
    }
    const uint8_t starts =
        bitsIf(positions[slot.index] == base[0]) & bitsIf(isUnmasked(slot.index));
    marks[slot.index] =
        starts & (StartMark::Starts | bitsIf(isUnmasked(slot.index - 1), StartMark::Resets));
  }

  BATCHSCOPE_KERNEL bool isUnmasked(int64_t slot) const { return mask.empty() || mask[slot] != 0; }
};

/// How the ids of several axes lie in one tensor.
struct AxisStrides {
  int64_t axes = 0;
  int64_t axis = 0;
  int64_t row = 0;
  int64_t column = 0;
};

struct FlagZeroOnAllAxes {
  Span<const int64_t> positions;
  AxisStrides strides;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t first = slot.segment * strides.row + slot.place * strides.column;
    bool zero = true;
    for (int64_t axis = 0; axis < strides.axes; ++axis) {
      zero = zero && positions[first + axis * strides.axis] == 0;
    }
    flags[slot.index] = zero ? 1 : 0;
  }
};

/// Runs over the unmasked slots.
struct MarkZeroResets {
  Span<const int64_t> unmasked;  ///< If it is empty, all slots are unmasked.
  Span<const uint8_t> atZero;
  int64_t width;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t which) const {
    const int64_t slot = slotOf(which);
    if (which == 0 || atZero[slot] == 0) {
      return;
    }
    const int64_t previous = slotOf(which - 1);
    if (atZero[previous] == 0 && previous / width == slot / width) {
      marks[slot] = StartMark::Starts | StartMark::Resets;
    }
  }

  BATCHSCOPE_KERNEL int64_t slotOf(int64_t which) const {
    return unmasked.empty() ? which : unmasked[which];
  }
};

}  // namespace batchscope::intake
