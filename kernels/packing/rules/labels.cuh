#pragma once

#include "kernels/packing/rules/labels.h"
#include "kernels/packing/rules/row_facts.cuh"

namespace batchscope::packing {

/// Notes the evidence, and clears nearly all slots with tests so plain that they are vectorised.
struct ScreenLabels {
  Span<const int64_t> ids;  ///< Without ids, these are the labels again.
  Span<const int64_t> labels;
  Span<const uint8_t> facts;
  bool isShifted;
  bool followIds;
  int64_t lastToken;
  int64_t leastPlaceholder;
  int64_t mostPlaceholder;
  MaybeId stopId;
  Span<uint8_t> evidence;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    using intake::SlotFact;
    const uint8_t own = facts[slot.index];
    const uint8_t live = bitsIf((own & SlotFact::Live) != 0);
    const uint8_t real = bitsIf((own & SlotFact::Real) != 0);
    const uint8_t laterInRow =
        bitsIf((own & (SlotFact::OpensSequence | SlotFact::OpensLater)) != SlotFact::OpensSequence);
    const uint8_t unmarked = bitsIf((own & (SlotFact::Marked | SlotFact::ClosesRow)) == 0);
    const uint8_t stops = bitsIf(stopId.given) & bitsIf(ids[slot.index] == stopId.value);

    evidence[slot.index] = (live & real & LabelEvidence::LiveInSequence) |
                           (real & laterInRow & unmarked & LabelEvidence::UnmarkedInside) |
                           (((live & isOdd(slot)) | (real & stops)) & LabelEvidence::Suspect);
  }

  /// Returns no bits for a plain token that equals the id that it asks for, inside a sequence.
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
  Span<const int64_t> ids;  ///< It is empty if the batch has none.
  Span<const int64_t> labels;
  Span<const uint8_t> facts;
  Span<const int64_t> placeholderIds;
  int64_t width;
  LabelRules rules;
  Span<uint32_t> faults;

  BATCHSCOPE_KERNEL void operator()(int64_t suspect) const {
    const int64_t at = suspects[suspect];
    const int64_t rowStart = at - at % width;
    const RowFacts row{facts, rowStart, rowStart + width};

    uint32_t result = 0;
    if (row.has(at, intake::SlotFact::Live)) {
      result |= faultsOfLabel(row, at);
    }
    if (isMaskedStop(row, at)) {
      result |= LabelFault::EosMasked;
    }
    faults[suspect] = result;
  }

  BATCHSCOPE_KERNEL uint32_t faultsOfLabel(const RowFacts& row, int64_t slot) const {
    using intake::SlotFact;
    const int64_t label = labels[slot];
    const int64_t asked = slot + rules.shift;
    uint32_t result = 0;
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

}  // namespace batchscope::packing
