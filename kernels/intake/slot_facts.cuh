#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"

namespace batchscope::intake {

/// Runs over the spans. It gives each slot all that it may be, and each tensor then takes some
/// away.
struct StartSlotFacts {
  Span<const int64_t> realLengths;  ///< or empty
  uint8_t presumed;
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t realLength = realLengths.empty() ? INT64_MAX : realLengths[slot.segment];
    facts[slot.index] = presumed | bitsIf(!slot.reaches(-1), SlotFact::StartsSpan) |
                        bitsIf(slot.place < realLength, SlotFact::Real);
  }
};

struct EdgeMark {
  enum : uint8_t {
    NoPad = 1,
    NoFiller = 2,  ///< it ends the run of like, unmarked slots that closes its row
    OpensFiller = 4,
  };
};

/// Runs over the rows, and flags those whose last two slots do not rule out filler.
struct FlagOpenEnds {
  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  Span<const int64_t> rowOffsets;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t row) const {
    const int64_t last = rowOffsets[row + 1] - 1;
    if (last <= rowOffsets[row]) {
      flags[row] = 0;
      return;
    }
    const bool restarts = (facts[last] & (SlotFact::StartsSpan | SlotFact::AtZero)) != 0;
    const bool mayBeFiller =
        (facts[last] & SlotFact::Marked) == 0 && (restarts || ids[last - 1] == ids[last]);
    flags[row] = mayBeFiller ? 1 : 0;
  }
};

struct MarkRowEdges {
  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  Span<const int64_t> rowOffsets;
  int64_t padId;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t id = ids[slot.index];
    const int64_t lastId = ids[rowOffsets[slot.segment + 1] - 1];
    const uint8_t stays = bitsIf(!slot.reaches(-1)) | bitsIf(id != lastId) |
                          bitsIf((facts[slot.index] & SlotFact::Marked) != 0);
    marks[slot.index] = bitsIf(id != padId, EdgeMark::NoPad) | (stays & EdgeMark::NoFiller);
  }
};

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
    marks[at] = stays ? EdgeMark::NoFiller : 0;
  }
};

struct MarkFillerStarts {
  Span<const uint8_t> facts;
  Span<const int64_t> lastBeforeRun;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const bool restarts = (facts[slot.index] & (SlotFact::StartsSpan | SlotFact::AtZero)) != 0;
    marks[slot.index] |=
        bitsIf(slot.index > lastBeforeRun[slot.segment], bitsIf(restarts, EdgeMark::OpensFiller));
  }
};

struct TrimFiller {
  Span<const int64_t> firstFiller;
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    facts[slot.index] &=
        static_cast<uint8_t>(~bitsIf(slot.index >= firstFiller[slot.segment], SlotFact::Real));
  }
};

struct TrimToText {
  Span<const int64_t> firstText;  ///< INT64_MAX for a row without any
  Span<const int64_t> lastText;
  int64_t padsKept;  ///< at either end of the text
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const uint8_t outside = bitsIf(slot.index < firstText[slot.segment] - padsKept) |
                            bitsIf(slot.index > lastText[slot.segment] + padsKept);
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
