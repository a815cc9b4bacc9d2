#pragma once

#include <cstdint>

namespace batchscope::intake {

/// What is known of a slot of a collated batch. A *span* lies between two boundaries, and a
/// *sequence* is the real slots of a span that has any.
struct SlotFact {
  enum : uint8_t {
    StartsSpan = 1,
    Marked = 2,  ///< Neither the ignore index nor the loss mask turns its label off.
    Real = 4,    ///< It is not padding.
    AtZero = 8,  ///< Its position is 0.
    OpensSequence = 16,
    OpensLater = 32,  ///< It opens a sequence that is not the first of its row.
    ClosesRow = 64,   ///< It is the last real slot of its row.
    Live = 128,       ///< The loss sees its label.
  };
};

/// Why a span starts at a slot.
struct StartMark {
  enum : uint8_t {
    Starts = 1,
    Resets = 2,  ///< The positions start again right after another token.
  };
};

/// Where the chunks of a context-parallel shard meet.
struct Seam {
  enum : uint8_t {
    /// In the whole batch, the slot does not follow the one before it.
    Certain = StartMark::Starts,
    Possible = 2,
  };
};

/// Which id a label equals: the one in its own slot, the next, the one after, or the one before.
struct Vote {
  enum : uint8_t {
    Same = 1,
    Next = 2,
    AfterNext = 4,
    Previous = 8,
    Voter = 16,
    EdgeOfMarked = 32,  ///< This slot or the one before it is marked, but not both.
  };
};

}  // namespace batchscope::intake
