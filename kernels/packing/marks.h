#pragma once

// A *token* is an element of the input ids; a *slot* is an element of the packed result. Both are
// counted flat, through all rows.

#include <cstdint>

namespace batchscope::packing {

/// What packing makes of a token. It has exactly one of the first four.
struct TokenMark {
  enum : uint8_t {
    Dropped = 1,
    Text = 2,
    Placeholder = 4,
    KeptPad = 8,
    Target = 16,  ///< It is text whose target is not the ignore index.
    AllPaddingRow = 32,
    TrailingPadKept = 64,
    PadTargetDropped = 128,
    AnyWarning = AllPaddingRow | TrailingPadKept | PadTargetDropped,
  };
};

/// What a slot holds. It has exactly one of the first four.
struct SlotMark {
  enum : uint8_t {
    Text = 1,
    Spliced = 2,  ///< It holds a vector that replaces a placeholder.
    KeptPad = 4,
    /// In packing, the layout adds it: as alignment in THD, and as left padding in BSHD.
    Padding = 8,
    Trained = 16,
    Warned = 32,     ///< It is an offender of a warning.
    NonFinite = 64,  ///< Its vector has no finite norm.
    Faulty = 128,    ///< It is an offender of an error.

    Offender = Warned | Faulty,
  };
};

/// What a query slot may do with a key slot.
struct PairMark {
  enum : uint8_t {
    Sees = 1,
    Crosses = 2,  ///< The query sees the key, though the key is of another sequence.
  };
};

enum class Layout : uint8_t { Thd, Bshd };

inline constexpr int32_t noToken = -1;

}  // namespace batchscope::packing
