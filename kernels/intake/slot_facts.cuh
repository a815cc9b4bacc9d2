#pragma once

#include <cstdint>

#include "kernels/common/maybe_id.h"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"

namespace batchscope::intake {

/// Runs over the spans, and gives each slot all the facts that it may have. Later passes take away
/// those that a tensor rules out.
struct StartSlotFacts {
  Span<const int64_t> realLengths;  ///< It is empty if no offsets tell them.
  uint8_t presumed;
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t realLength = realLengths.empty() ? INT64_MAX : realLengths[slot.segment];
    facts[slot.index] = presumed | bitsIf(!slot.reaches(-1), SlotFact::StartsSpan) |
                        bitsIf(slot.place < realLength, SlotFact::Real);
  }
};

/// Runs over the rows, and takes SlotFact::Real from their filler and from the runs of the pad id
/// at their ends. It reads only those, so a row without any costs nothing.
struct TrimRow {
  static constexpr int weight = 64;

  Span<const int64_t> ids;
  Span<const int64_t> rowOffsets;
  MaybeId padId;
  int64_t padsKept;  ///< So many stay real at either end of the text.
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(int64_t row) const {
    const int64_t begin = rowOffsets[row];
    const int64_t end = rowOffsets[row + 1];
    int64_t firstText = begin;
    while (firstText < end && padId.is(ids[firstText])) {
      ++firstText;
    }
    if (firstText == end) {
      makePadding(begin, end);
      return;
    }
    int64_t endOfText = end;
    while (padId.is(ids[endOfText - 1])) {
      --endOfText;
    }
    makePadding(lesser(startOfFiller(begin, end), endOfText + padsKept), end);
    makePadding(begin, firstText - padsKept);
  }

  /// Returns the slot at which a row's filler starts, or `end` if it has none. Filler lies in the
  /// run of equal, unmarked ids that closes the row, from the first slot of that run that starts a
  /// span or has position 0.
  BATCHSCOPE_KERNEL int64_t startOfFiller(int64_t begin, int64_t end) const {
    int64_t start = end;
    for (int64_t slot = end - 1;
         slot > begin && ids[slot] == ids[end - 1] && (facts[slot] & SlotFact::Marked) == 0;
         --slot) {
      start = (facts[slot] & (SlotFact::StartsSpan | SlotFact::AtZero)) != 0 ? slot : start;
    }
    return start;
  }

  BATCHSCOPE_KERNEL void makePadding(int64_t begin, int64_t end) const {
    for (int64_t slot = begin; slot < end; ++slot) {
      facts[slot] &= static_cast<uint8_t>(~SlotFact::Real);
    }
  }
};

/// Flags the real slots that are no filler at position 0.
struct MarkZeroFiller {
  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  Span<const int64_t> firstReal;
  Span<const int64_t> lastReal;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t at = slot.index;
    const bool stays = (facts[at] & SlotFact::Real) != 0 &&
                       (at == firstReal[slot.segment] || (facts[at] & SlotFact::AtZero) == 0 ||
                        ids[at] != ids[lastReal[slot.segment]]);
    marks[at] = stays ? 1 : 0;
  }
};

struct TrimToText {
  Span<const int64_t> firstText;  ///< It is INT64_MAX for a row without text.
  Span<const int64_t> lastText;
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const uint8_t outside =
        bitsIf(slot.index < firstText[slot.segment]) | bitsIf(slot.index > lastText[slot.segment]);
    facts[slot.index] &= static_cast<uint8_t>(~(outside & SlotFact::Real));
  }
};

/// Runs over the sequences.
struct MarkSequenceEnds {
  Span<const int64_t> first;
  Span<const int64_t> last;
  Span<const int64_t> rowOffsets;
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    const int64_t row = lastAtMost(rowOffsets, first[sequence]);
    const bool later = sequence > 0 && first[sequence - 1] >= rowOffsets[row];
    facts[first[sequence]] |=
        later ? SlotFact::OpensSequence | SlotFact::OpensLater : SlotFact::OpensSequence;
    if (sequence + 1 == first.size() || first[sequence + 1] >= rowOffsets[row + 1]) {
      facts[last[sequence]] |= SlotFact::ClosesRow;
    }
  }
};

struct VoteOnShift {
  static constexpr bool gainsFromAvx512 = true;

  Span<const int64_t> ids;
  Span<const int64_t> labels;
  Span<const uint8_t> facts;
  Span<uint8_t> votes;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    constexpr uint8_t voter = SlotFact::Marked | SlotFact::Real;
    const uint8_t own = facts[slot.index];
    const uint8_t previous = slot.reaches(-1) ? facts[slot.index - 1] : own;
    const uint8_t ballot = Vote::Voter | voteFor(slot, 0, Vote::Same) |
                           voteFor(slot, 1, Vote::Next) | voteFor(slot, 2, Vote::AfterNext) |
                           voteFor(slot, -1, Vote::Previous);
    votes[slot.index] = bitsIf((own & voter) == voter, ballot) |
                        bitsIf(((own ^ previous) & SlotFact::Marked) != 0, Vote::EdgeOfMarked);
  }

  BATCHSCOPE_KERNEL uint8_t voteFor(RaggedItem slot, int offset, int vote) const {
    return slot.reaches(offset) ? bitsIf(ids[slot.index + offset] == labels[slot.index], vote) : 0;
  }
};

/// The last label of a shard's chunk may ask for a token of another rank, and so has no vote.
struct DropVotesAtSeams {
  Span<const uint8_t> seams;
  Span<uint8_t> votes;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    if (!slot.reaches(1) || seams[slot.index + 1] != 0) {
      votes[slot.index] &= Vote::EdgeOfMarked;
    }
  }
};

/// Runs over the rows as they were stored.
struct MarkLive {
  bool isShifted;
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    if (slot.reaches(-1) || isShifted) {
      facts[slot.index] |= bitsIf((facts[slot.index] & SlotFact::Marked) != 0, SlotFact::Live);
    }
  }
};

}  // namespace batchscope::intake
