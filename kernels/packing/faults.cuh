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

/// RowFacts::continues for the slot at `offset`, without a branch: all bits or none.
BATCHSCOPE_KERNEL uint8_t continuesAt(Span<const uint8_t> facts, RaggedItem slot, int offset) {
  using intake::SlotFact;
  if (!slot.reaches(offset - 1) || !slot.reaches(offset)) {
    return 0;
  }
  const uint8_t own = facts[slot.index + offset] & (SlotFact::Real | SlotFact::StartsSpan);
  const uint8_t previous = facts[slot.index + offset - 1] & SlotFact::Real;
  return bitsIf(own == SlotFact::Real) & bitsIf(previous != 0);
}

struct FindPositionFaults {
  Span<const int64_t> positions;
  Span<const uint8_t> facts;
  int64_t width;
  int64_t base;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t at = slot.index;
    const int64_t previous = positions[slot.reaches(-1) ? at - 1 : at];
    const uint8_t notReset = bitsIf((facts[at] & intake::SlotFact::OpensLater) != 0) &
                             bitsIf(positions[at] != base, SequenceFault::NotReset);
    const uint8_t breaks =
        continuesAt(facts, slot, 0) & bitsIf(!intake::followsBy(1, previous, positions[at]));
    const uint8_t kindOfBreak =
        SequenceFault::Break | bitsIf(2 * slot.place != width, SequenceFault::BreakOffCentre);
    faults[at] = notReset | (breaks & kindOfBreak);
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

/// What ScreenLabels leaves on a slot until FindLabelFaults has looked at it.
inline constexpr uint8_t suspectLabel = LabelFault::Mismatch;

/// Notes the evidence, and clears nearly all slots with tests so plain that they are vectorised.
struct ScreenLabels {
  Span<const int64_t> ids;  ///< or the labels again, if there are none
  Span<const int64_t> labels;
  Span<const uint8_t> facts;
  bool isShifted;
  bool followIds;
  int64_t lastToken;
  int64_t leastPlaceholder;
  int64_t mostPlaceholder;
  MaybeId stopId;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    using intake::SlotFact;
    const uint8_t own = facts[slot.index];
    const uint8_t live = bitsIf((own & SlotFact::Live) != 0);
    const uint8_t real = bitsIf((own & SlotFact::Real) != 0);
    const uint8_t laterInRow =
        bitsIf((own & (SlotFact::OpensSequence | SlotFact::OpensLater)) != SlotFact::OpensSequence);
    const uint8_t unmarked = bitsIf((own & (SlotFact::Marked | SlotFact::ClosesRow)) == 0);
    const uint8_t stops = bitsIf(stopId.given) & bitsIf(ids[slot.index] == stopId.value);

    faults[slot.index] = (live & real & LabelFault::LiveInSequence) |
                         (real & laterInRow & unmarked & LabelFault::UnmarkedInside) |
                         (((live & isOdd(slot)) | (real & stops)) & suspectLabel);
  }

  /// No bits for a plain token that equals the id that it asks for, inside a sequence.
  BATCHSCOPE_KERNEL uint8_t isOdd(RaggedItem slot) const {
    if (!slot.reaches(1)) {
      return bitsIf(true);
    }
    const int shift = isShifted ? 1 : 0;
    const int64_t label = labels[slot.index];
    return bitsIf(continuesAt(facts, slot, shift) == 0) | bitsIf(label < 0) |
           bitsIf(label > lastToken) |
           (bitsIf(label >= leastPlaceholder) & bitsIf(label <= mostPlaceholder)) |
           (bitsIf(followIds) & bitsIf(label != ids[slot.index + shift]));
  }
};

/// Runs over the suspects.
struct FindLabelFaults {
  static constexpr int weight = 16;

  Span<const int64_t> suspects;
  Span<const int64_t> ids;  ///< or empty
  Span<const int64_t> labels;
  Span<const uint8_t> facts;
  Span<const int64_t> placeholderIds;
  int64_t width;
  LabelRules rules;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(int64_t suspect) const {
    const int64_t at = suspects[suspect];
    const int64_t rowStart = at - at % width;
    const RowFacts row{facts, rowStart, rowStart + width};

    int result = faults[at] & ~suspectLabel;
    if (row.has(at, intake::SlotFact::Live)) {
      result |= faultsOfLabel(row, at);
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
