#pragma once

#include <cstdint>

namespace batchscope::packing {

/// Classifies the number that is shown under a slot. It has at most one of the first four.
struct ValueMark {
  enum : uint8_t {
    Finite = 1,
    Nan = 2,
    PlusInfinity = 4,
    MinusInfinity = 8,
    NonFinite = 16,  ///< It comes with each of the three before it.
  };
};

/// Where a table of numbers stands among the rows of slots.
struct ValuePlacement {
  int64_t width = 0;  ///< The table has this many numbers for each row.
  int64_t firstColumn = 0;
  bool isOfRows = false;  ///< It is set if one number stands for a whole row.

  /// A slot shows its number only if it has one of these SlotMarks. A NaN or Inf of its own always
  /// shows, since a mask that multiplies it by zero does not get rid of it.
  uint8_t shownOn = 0;
};

}  // namespace batchscope::packing
