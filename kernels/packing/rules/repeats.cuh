#pragma once

#include "kernels/common/maybe_id.h"
#include "kernels/intake/marks.h"
#include "kernels/packing/rules/repeats.h"

namespace batchscope::packing {

/// Runs over windows of slots. Every repeat covers a whole window, and the first that it covers
/// writes its start. The others write -1. Ordinary text is cleared by a few comparisons a window.
struct FindRepeats {
  static constexpr int64_t window = shortestRepeat / 2;
  static constexpr int weight = 32;

  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  Span<const int64_t> exemptIds;
  bool hasLabels;
  Span<int64_t> starts;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    starts[index] = -1;
    const int64_t first = index * window;
    for (int64_t phrase = 1; phrase <= longestPhrase; ++phrase) {
      if (endOfRun(first + phrase, first + window, phrase) == first + window) {
        starts[index] = startOfRepeat(first, phrase);
        return;
      }
    }
  }

  BATCHSCOPE_KERNEL bool continues(int64_t slot) const {
    using intake::SlotFact;
    return (facts[slot] & (SlotFact::Real | SlotFact::StartsSpan)) == SlotFact::Real &&
           (facts[slot - 1] & SlotFact::Real) != 0;
  }

  /// Returns the first slot from `slot` on that does not repeat the phrase, or else `limit`.
  BATCHSCOPE_KERNEL int64_t endOfRun(int64_t slot, int64_t limit, int64_t phrase) const {
    while (slot < limit && ids[slot] == ids[slot - phrase] && continues(slot) &&
           continues(slot - phrase + 1)) {
      ++slot;
    }
    return slot;
  }

  BATCHSCOPE_KERNEL int64_t startOfRepeat(int64_t first, int64_t phrase) const {
    int64_t start = first;
    while (start > first - window && continues(start) &&
           ids[start - 1] == ids[start - 1 + phrase]) {
      --start;
    }
    const int64_t end = start + shortestRepeat;
    const bool isRepeat =
        start > first - window && end <= ids.size() && endOfRun(first + window, end, phrase) == end;
    return isRepeat && !isAmong(exemptIds, ids[start]) &&
                   (!hasLabels || (facts[start + window] & intake::SlotFact::Live) != 0)
               ? start
               : -1;
  }
};

}  // namespace batchscope::packing
