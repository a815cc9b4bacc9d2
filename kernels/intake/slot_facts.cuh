#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"

namespace batchscope::intake {

/// Runs over the spans. Padding that only its place in the row gives away is left to TrimRows.
struct MarkSlotFacts {
  Span<const int64_t> labels;  ///< each of these may be empty
  Span<const uint8_t> lossMask;
  Span<const int64_t> mask;
  Span<const uint8_t> paddingMask;
  Span<const uint8_t> atZero;
  Span<const int64_t> realLengths;
  int64_t ignoreIndex;
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t at = slot.index;
    const bool marked =
        !labels.empty() && labels[at] != ignoreIndex && (lossMask.empty() || lossMask[at] != 0);
    const bool real = (mask.empty() || mask[at] != 0) &&
                      (paddingMask.empty() || paddingMask[at] == 0) &&
                      (realLengths.empty() || slot.place < realLengths[slot.segment]);
    const bool zero = !atZero.empty() && atZero[at] != 0;
    facts[at] = static_cast<uint8_t>((slot.place == 0 ? SlotFact::StartsSpan : 0) |
                                     (marked ? SlotFact::Marked : 0) | (real ? SlotFact::Real : 0) |
                                     (zero ? SlotFact::AtZero : 0));
  }
};

/// The first and the last marked item of each segment, as flat indices. Only the items at the edge
/// of a run take part, which keeps the atomics rare.
struct FindMarkedEnds {
  Span<const uint8_t> marks;
  uint8_t bits;
  Span<const int64_t> offsets;
  Span<int64_t> first;
  Span<int64_t> last;

  BATCHSCOPE_KERNEL void operator()(RaggedItem item) const {
    if ((marks[item.index] & bits) == 0) {
      return;
    }
    if (item.place == 0 || (marks[item.index - 1] & bits) == 0) {
      atomically<Atomic::Min>(first[item.segment], item.index);
    }
    if (item.index + 1 == offsets[item.segment + 1] || (marks[item.index + 1] & bits) == 0) {
      atomically<Atomic::Max>(last[item.segment], item.index);
    }
  }
};

struct EdgeMark {
  enum : uint8_t {
    NoPad = 1,
    NoFiller = 2,  ///< it ends the run of like, unmarked slots that closes its row
  };
};

struct MarkRowEdges {
  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  int64_t width;
  int64_t padId;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t id = ids[slot.index];
    const bool likeLast = id == ids[slot.index - slot.place + width - 1];
    const bool fills = slot.place > 0 && likeLast && (facts[slot.index] & SlotFact::Marked) == 0;
    marks[slot.index] = static_cast<uint8_t>((id != padId ? EdgeMark::NoPad : 0) |
                                             (fills ? 0 : EdgeMark::NoFiller));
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

struct FindFiller {
  Span<const uint8_t> facts;
  Span<const int64_t> lastBeforeRun;
  Span<int64_t> firstFiller;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t runStart = lastBeforeRun[slot.segment] + 1;
    if (slot.index >= runStart && opensFiller(slot.index) &&
        (slot.index == runStart || !opensFiller(slot.index - 1))) {
      atomically<Atomic::Min>(firstFiller[slot.segment], slot.index);
    }
  }

  BATCHSCOPE_KERNEL bool opensFiller(int64_t slot) const {
    return (facts[slot] & (SlotFact::StartsSpan | SlotFact::AtZero)) != 0;
  }
};

struct TrimRows {
  Span<const int64_t> firstFiller;
  Span<const int64_t> firstText;  ///< empty unless runs of the pad id are padding
  Span<const int64_t> lastText;   ///< likewise; negative for a row of pad ids
  int64_t padsKept;               ///< at either end of the text
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    if (slot.index >= firstFiller[slot.segment] || isInPadRun(slot)) {
      facts[slot.index] &= static_cast<uint8_t>(~SlotFact::Real);
    }
  }

  BATCHSCOPE_KERNEL bool isInPadRun(RaggedItem slot) const {
    if (firstText.empty()) {
      return false;
    }
    const int64_t last = lastText[slot.segment];
    return last < 0 || slot.index < firstText[slot.segment] - padsKept ||
           slot.index > last + padsKept;
  }
};

/// Runs over the sequences.
struct MarkSequenceEnds {
  Span<const int64_t> first;
  Span<const int64_t> last;
  int64_t width;
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    const int64_t row = first[sequence] / width;
    const bool later = sequence > 0 && first[sequence - 1] / width == row;
    facts[first[sequence]] |=
        later ? SlotFact::OpensSequence | SlotFact::OpensLater : SlotFact::OpensSequence;
    if (sequence + 1 == first.size() || first[sequence + 1] / width != row) {
      facts[last[sequence]] |= SlotFact::ClosesRow;
    }
  }
};

struct VoteOnShift {
  Span<const int64_t> ids;
  Span<const int64_t> labels;
  Span<const uint8_t> facts;
  int64_t width;
  Span<uint8_t> votes;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    constexpr uint8_t voter = SlotFact::Marked | SlotFact::Real;
    const uint8_t own = facts[slot.index];
    int result = 0;
    if (slot.place > 0 && ((own ^ facts[slot.index - 1]) & SlotFact::Marked) != 0) {
      result = Vote::EdgeOfMarked;
    }
    if ((own & voter) == voter) {
      result |= Vote::Voter | voteFor(slot, 0, Vote::Same) | voteFor(slot, 1, Vote::Next) |
                voteFor(slot, 2, Vote::AfterNext) | voteFor(slot, -1, Vote::Previous);
    }
    votes[slot.index] = static_cast<uint8_t>(result);
  }

  BATCHSCOPE_KERNEL int voteFor(RaggedItem slot, int64_t offset, int vote) const {
    const int64_t column = slot.place + offset;
    return column >= 0 && column < width && ids[slot.index + offset] == labels[slot.index] ? vote
                                                                                           : 0;
  }
};

/// Runs over the rows as they were stored.
struct MarkLive {
  int64_t firstColumn;
  Span<uint8_t> facts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    if (slot.place >= firstColumn && (facts[slot.index] & SlotFact::Marked) != 0) {
      facts[slot.index] |= SlotFact::Live;
    }
  }
};

}  // namespace batchscope::intake
