#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/intake/sequence_pairs.cuh"
#include "kernels/packing/rules/padding.h"

namespace batchscope::packing {

/// Runs over the sequences, and writes the offending slot of each, or -1.
struct FindAttendedPadding {
  static constexpr int weight = 16;

  intake::SequenceWalk walk;
  int64_t padId;
  int64_t leastRun;
  Span<int64_t> offenders;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    const int64_t first = walk.firstSlots[sequence];
    offenders[sequence] = -1;
    if ((walk.facts[first] & intake::SlotFact::OpensLater) != 0) {
      return;
    }
    int64_t run = 0;
    int64_t slot = first;
    for (; walk.holds(sequence, slot) && walk.ids[slot] == padId;
         slot = walk.after(sequence, slot)) {
      ++run;
    }
    if (run >= leastRun && walk.holds(sequence, slot)) {
      offenders[sequence] = first;
    }
  }
};

/// Runs over the sequences, and writes the offending slot of each, or -1.
struct FindPaddingBeforeAnswers {
  static constexpr int weight = 256;

  intake::SequenceWalk walk;
  Span<int64_t> offenders;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    int64_t previous = walk.firstSlots[sequence];
    int64_t slot = previous;
    while (walk.holds(sequence, slot) && !walk.isTrained(sequence, slot)) {
      previous = slot;
      slot = walk.after(sequence, slot);
    }
    offenders[sequence] = walk.holds(sequence, slot) && slot > previous + 1 ? previous + 1 : -1;
  }
};

/// Runs over the sequences. It flags those that have a gap in them or before them, other than a run
/// of one id that opens the row.
struct FlagGaps {
  static constexpr int weight = 64;

  intake::SequenceWalk walk;
  Span<const int64_t> lengths;
  Span<const int64_t> rowOffsets;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    const int64_t first = walk.firstSlots[sequence];
    const int64_t rowStart = rowOffsets[lastAtMost(rowOffsets, first)];
    bool hasGap = lengths[sequence] != walk.lastSlots[sequence] - first + 1;
    if ((walk.facts[first] & intake::SlotFact::OpensLater) != 0) {
      hasGap = hasGap || walk.lastSlots[sequence - 1] + 1 != first;
    } else {
      for (int64_t slot = rowStart + 1; slot < first && !hasGap; ++slot) {
        hasGap = walk.ids[slot] != walk.ids[rowStart];
      }
    }
    flags[sequence] = hasGap ? 1 : 0;
  }
};

struct MarkHiddenSlots {
  Span<const int64_t> ids;
  Span<const int64_t> mask;
  Span<const uint8_t> facts;
  Span<const int64_t> firstReal;  ///< These two have an entry for each row.
  Span<const int64_t> lastReal;
  MaybeId distinctPadId;
  int64_t endColumn;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const bool isJudged =
        mask[slot.index] == 0 && slot.index < lastReal[slot.segment] && slot.place < endColumn;
    marks[slot.index] = isJudged ? kindOf(slot) : 0;
  }

  BATCHSCOPE_KERNEL uint8_t kindOf(RaggedItem slot) const {
    const int64_t at = slot.index;
    const bool isInside = at > firstReal[slot.segment];
    const bool hidesPrevious = slot.reaches(-1) && mask[at - 1] == 0;
    const bool hidesNext = mask[at + 1] == 0;
    if ((hidesPrevious && ids[at - 1] == ids[at]) || (hidesNext && ids[at + 1] == ids[at])) {
      return isInside ? HiddenSlot::InnerPadding : 0;
    }
    if (distinctPadId.is(ids[at])) {
      return 0;
    }
    if (hidesPrevious || hidesNext) {
      return HiddenSlot::Varied;
    }
    // One pad may part two sequences, or end a prompt.
    const bool partsTexts = mask[at + 1] != mask[at - (isInside ? 1 : 0)] ||
                            (facts[at + 1] & intake::SlotFact::AtZero) != 0 ||
                            slot.place + 1 == endColumn;
    return isInside && !partsTexts ? HiddenSlot::Lone : 0;
  }
};

}  // namespace batchscope::packing
