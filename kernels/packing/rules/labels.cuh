#pragma once

#include "kernels/packing/rules/ids.cuh"
#include "kernels/packing/rules/labels.h"
#include "kernels/packing/rules/row_facts.cuh"

namespace batchscope::packing {

/// The range from the least to the greatest of some ids. It is empty by default.
struct IdRange {
  int64_t least = 0;
  uint64_t count = 0;

  BATCHSCOPE_KERNEL bool holds(int64_t id) const {
    return static_cast<uint64_t>(id) - static_cast<uint64_t>(least) < count;
  }
};

/// Notes the evidence, and clears nearly all slots with tests so plain that they are vectorised.
struct ScreenLabels {
  static constexpr bool gainsFromAvx512 = true;

  Span<const int64_t> ids;  ///< Without ids, these are the labels again.
  Span<const int64_t> labels;
  Span<const uint8_t> facts;
  LabelRules rules;
  IdRange placeholders;
  IdRange stops;
  int64_t padOrNoToken;
  Span<uint8_t> evidence;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    using intake::SlotFact;
    const uint8_t own = facts[slot.index];
    const uint8_t live = bitsIf((own & SlotFact::Live) != 0);
    const uint8_t real = bitsIf((own & SlotFact::Real) != 0);
    const uint8_t laterInRow =
        bitsIf((own & (SlotFact::OpensSequence | SlotFact::OpensLater)) != SlotFact::OpensSequence);
    const uint8_t unmarked = bitsIf((own & (SlotFact::Marked | SlotFact::ClosesRow)) == 0);
    const int64_t id = ids[slot.index];
    const uint8_t mayStop = bitsIf(stops.holds(id)) & (real | bitsIf(rules.maskMayHideStop));

    evidence[slot.index] = (live & real & LabelEvidence::LiveInSequence) |
                           (real & laterInRow & unmarked & LabelEvidence::UnmarkedInside) |
                           (((live & isOdd(slot)) | mayStop) & LabelEvidence::Suspect) |
                           evidenceOfId(id, own, rules.ids);
  }

  /// Returns no bits for a plain token that equals the id that it asks for, inside a sequence.
  BATCHSCOPE_KERNEL uint8_t isOdd(RaggedItem slot) const {
    if (!slot.reaches(1)) {
      return bitsIf(true);
    }
    const int shift = rules.shift == 1 ? 1 : 0;
    const int64_t label = labels[slot.index];
    // The wide comparisons are joined before they are narrowed to a byte, since narrowing costs
    // more than a comparison.
    const int isStrange =
        static_cast<int>(!rules.ids.holds(label)) | static_cast<int>(placeholders.holds(label)) |
        static_cast<int>(label == padOrNoToken) |
        (static_cast<int>(rules.followIds) & static_cast<int>(label != ids[slot.index + shift]));
    return bitsIf(continuesAt(facts, slot, shift) == 0) | bitsIf(isStrange != 0);
  }
};

struct SuspectSeams {
  Span<const uint8_t> seams;
  Span<uint8_t> evidence;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const bool isBeside = seams[slot.index] != 0 || (slot.reaches(1) && seams[slot.index + 1] != 0);
    evidence[slot.index] |= bitsIf(isBeside, LabelEvidence::Suspect);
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
  Span<const int64_t> stopIds;
  Span<const uint8_t> seams;
  Span<const int64_t> rowOffsets;
  LabelRules rules;
  Span<uint32_t> faults;

  BATCHSCOPE_KERNEL void operator()(int64_t suspect) const {
    const int64_t at = suspects[suspect];
    const RowFacts row = RowFacts::around(facts, rowOffsets, at);

    uint32_t result = 0;
    if (row.has(at, intake::SlotFact::Live)) {
      result |= faultsOfLabel(row, at);
    }
    if (isMaskedStop(row, at)) {
      result |= LabelFault::EosMasked;
    }
    if (!ids.empty() && row.continues(at) && ids[at] == ids[at - 1] && isAmong(stopIds, ids[at])) {
      result |= LabelFault::RepeatsStop;
    }
    faults[suspect] = result;
  }

  BATCHSCOPE_KERNEL uint32_t faultsOfLabel(const RowFacts& row, int64_t slot) const {
    using intake::SlotFact;
    const int64_t label = labels[slot];
    const int64_t asked = slot + rules.shift;
    uint32_t result = 0;
    if (isAmong(placeholderIds, label)) {
      result = LabelFault::Placeholder;
    } else if (!rules.ids.holds(label)) {
      result = LabelFault::OutOfRange;
    }
    const bool followsIds = rules.followIds && result != LabelFault::OutOfRange;
    if (isAmong(stopIds, label)) {
      result |= LabelFault::TrainsStop;
    }
    if (isSeam(row, asked) && asked > row.begin) {
      const bool repeats = !ids.empty() && label == ids[asked];
      const uint32_t marks =
          LabelFault::AtSeam | (repeats ? uint32_t{LabelFault::RepeatsFarChunk} : 0U);
      return result | ((seams[asked] & intake::Seam::Certain) != 0 ? marks : 0U);
    }
    if (row.has(asked, SlotFact::OpensLater) && leaks(label, asked)) {
      result |= LabelFault::Leak;
    }
    const bool isPad = rules.padId.is(label);
    if (row.has(asked, SlotFact::Real)
            ? isPad && isInPadRun(row, asked)
            : !row.has(asked - 1, SlotFact::Real) || (isPad && rules.padIsDistinct)) {
      result |= LabelFault::OnPadding;
    }
    // A shard does not show where its padding begins, and the label before that is a last EOS.
    const bool mayAskPadding = !seams.empty() && !row.has(asked, SlotFact::Marked);
    if (followsIds && row.continues(asked) && !mayAskPadding && label != ids[asked]) {
      result |= LabelFault::Mismatch;
    }
    return result;
  }

  BATCHSCOPE_KERNEL bool isSeam(const RowFacts& row, int64_t slot) const {
    return !seams.empty() && slot < row.end && seams[slot] != 0;
  }

  BATCHSCOPE_KERNEL bool isPadAt(const RowFacts& row, int64_t slot) const {
    return row.has(slot, intake::SlotFact::Real) && rules.padId.is(ids[slot]);
  }

  /// Returns whether a slot is padding that no mask hides. It takes a run of pad ids, since a
  /// single one may separate documents, and a chat's last EOS may be followed by one more.
  BATCHSCOPE_KERNEL bool isInPadRun(const RowFacts& row, int64_t slot) const {
    if (ids.empty() || !isPadAt(row, slot) ||
        !(rules.padId.is(ids[row.begin]) || rules.padId.is(ids[row.end - 1]))) {
      return false;
    }
    return rules.padIsDistinct ? isPadAt(row, slot - 1) || isPadAt(row, slot + 1)
                               : isPadAt(row, slot - 1) && isPadAt(row, slot - 2);
  }

  /// A trainer that shifts may rightly label a last slot with the token that it cut off.
  BATCHSCOPE_KERNEL bool leaks(int64_t label, int64_t asked) const {
    if (rules.shift == 0) {
      return true;
    }
    return !(rules.knowsStops && isAmong(stopIds, label)) &&
           (ids.empty() ? rules.lastLabelIsIgnored : label == ids[asked]);
  }

  /// A chat template may put a line break behind its stop token, and padding then follows that.
  BATCHSCOPE_KERNEL bool hasStopped(const RowFacts& row, int64_t token) const {
    return row.continues(token + 1) && isAmong(stopIds, ids[token]) &&
           row.has(token - rules.shift, intake::SlotFact::Live);
  }

  BATCHSCOPE_KERNEL bool isMaskedStop(const RowFacts& row, int64_t token) const {
    using intake::SlotFact;
    const bool isInText =
        row.continues(token) || (rules.maskMayHideStop && !row.has(token, SlotFact::StartsSpan));
    return !ids.empty() && isAmong(stopIds, ids[token]) && isInText && row.continues(token - 1) &&
           !isSeam(row, token) && !isAmong(stopIds, ids[token - 1]) &&
           !hasStopped(row, token - 2) && row.has(token - 1 - rules.shift, SlotFact::Live) &&
           !row.has(token - rules.shift, SlotFact::Live);
  }
};

}  // namespace batchscope::packing
