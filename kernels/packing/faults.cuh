#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/intake/starts.cuh"
#include "kernels/packing/faults.h"

namespace batchscope::packing {

/// Reads the facts of a row's slots. Any index is allowed, and one outside the row has none.
struct RowFacts {
  Span<const uint8_t> facts;
  int64_t begin;
  int64_t end;

  BATCHSCOPE_KERNEL bool has(int64_t slot, uint8_t fact) const {
    return slot >= begin && slot < end && (facts[slot] & fact) != 0;
  }

  /// Whether a slot and the one before it are in one sequence.
  BATCHSCOPE_KERNEL bool continues(int64_t slot) const {
    return has(slot, intake::SlotFact::Real) && has(slot - 1, intake::SlotFact::Real) &&
           !has(slot, intake::SlotFact::StartsSpan);
  }
};

BATCHSCOPE_KERNEL RowFacts rowFactsOf(Span<const uint8_t> facts, RaggedItem slot, int64_t width) {
  return {facts, slot.index - slot.place, slot.index - slot.place + width};
}

struct FindPositionFaults {
  Span<const int64_t> positions;  ///< or empty
  Span<const uint8_t> facts;
  int64_t width;
  int64_t base;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    faults[slot.index] = positions.empty() ? 0 : faultsOf(slot);
  }

  BATCHSCOPE_KERNEL uint8_t faultsOf(RaggedItem slot) const {
    const RowFacts row = rowFactsOf(facts, slot, width);
    const int64_t at = slot.index;
    if (row.has(at, intake::SlotFact::OpensLater) && positions[at] != base) {
      return SequenceFault::NotReset;
    }
    if (row.continues(at) && !intake::followsBy(1, positions[at - 1], positions[at])) {
      return 2 * slot.place == width ? SequenceFault::Break
                                     : SequenceFault::Break | SequenceFault::BreakOffCentre;
    }
    return 0;
  }
};

/// Runs over the sequences.
struct FindSequenceFaults {
  static constexpr int weight = 16;

  Span<const int64_t> ids;  ///< empty unless there is a BOS id
  Span<const uint8_t> facts;
  Span<const int64_t> firstSlots;
  Span<const int64_t> lengths;
  Span<const int64_t> liveLabels;  ///< of each sequence; empty without labels
  int64_t bosId;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    if (lengths[sequence] < 2) {
      return;
    }
    const int64_t first = firstSlots[sequence];
    if (!liveLabels.empty() && liveLabels[sequence] == 0) {
      faults[first] |= SequenceFault::Unsupervised;
    }
    if (!ids.empty() && ids[first] == bosId) {
      int64_t second = first + 1;
      while ((facts[second] & intake::SlotFact::Real) == 0) {
        ++second;
      }
      if (ids[second] == bosId) {
        faults[second] |= SequenceFault::DoubleBos;
      }
    }
  }
};

struct FindLabelFaults {
  Span<const int64_t> ids;  ///< or empty
  Span<const int64_t> labels;
  Span<const uint8_t> facts;
  Span<const int64_t> placeholderIds;
  int64_t width;
  LabelRules rules;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    using intake::SlotFact;
    const RowFacts row = rowFactsOf(facts, slot, width);
    const int64_t at = slot.index;
    const bool live = row.has(at, SlotFact::Live);
    const bool real = row.has(at, SlotFact::Real);
    const bool opensRow =
        row.has(at, SlotFact::OpensSequence) && !row.has(at, SlotFact::OpensLater);

    int result = live ? faultsOfLabel(row, at) : 0;
    if (live && real) {
      result |= LabelFault::LiveInSequence;
    }
    if (real && !opensRow && !row.has(at, SlotFact::Marked | SlotFact::ClosesRow)) {
      result |= LabelFault::UnmarkedInside;
    }
    if (isMaskedStop(row, at)) {
      result |= LabelFault::EosMasked;
    }
    faults[at] = static_cast<uint8_t>(result);
  }

  BATCHSCOPE_KERNEL int faultsOfLabel(const RowFacts& row, int64_t slot) const {
    using intake::SlotFact;
    const int64_t label = labels[slot];
    const int64_t asked = slot + rules.shift;
    int result = 0;
    if (isPlaceholder(label)) {
      result = LabelFault::Placeholder;
    } else if (label < 0 || rules.vocabSize.isAtMost(label)) {
      result = LabelFault::OutOfRange;
    }

    if (row.has(asked, SlotFact::OpensLater) && leaks(label, asked)) {
      result |= LabelFault::Leak;
    }
    if (!row.has(asked, SlotFact::Real) &&
        (!row.has(asked - 1, SlotFact::Real) || rules.distinctPadId.is(label))) {
      result |= LabelFault::OnPadding;
    }
    if (rules.followIds && result != LabelFault::OutOfRange && row.continues(asked) &&
        label != ids[asked]) {
      result |= LabelFault::Mismatch;
    }
    return result;
  }

  BATCHSCOPE_KERNEL bool isPlaceholder(int64_t label) const {
    for (int64_t which = 0; which < placeholderIds.size(); ++which) {
      if (label == placeholderIds[which]) {
        return true;
      }
    }
    return false;
  }

  /// A trainer that shifts may rightly label a last slot with the token that it cut off.
  BATCHSCOPE_KERNEL bool leaks(int64_t label, int64_t asked) const {
    if (rules.shift == 0) {
      return true;
    }
    return !rules.eosId.is(label) && (ids.empty() ? rules.lastLabelIsIgnored : label == ids[asked]);
  }

  BATCHSCOPE_KERNEL bool isMaskedStop(const RowFacts& row, int64_t token) const {
    using intake::SlotFact;
    return !ids.empty() && rules.stopId.is(ids[token]) && row.continues(token) &&
           row.continues(token - 1) && !rules.stopId.is(ids[token - 1]) &&
           row.has(token - 1 - rules.shift, SlotFact::Live) &&
           !row.has(token - rules.shift, SlotFact::Live);
  }
};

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

}  // namespace batchscope::packing
