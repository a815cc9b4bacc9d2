#pragma once

// Attention masks that have an entry for each pair of slots. Devices agree exactly.

#include <cstdint>

#include "kernels/common/convert.h"
#include "kernels/device/launch.h"

namespace batchscope::intake {

/// Where the square of a batch's own slots lies in a stored mask. A mask has more keys than that if
/// it also covers a cache.
struct SquareWindow {
  int64_t side = 0;
  int64_t keys = side;
  int64_t firstKey = 0;
};

struct SquareReading {
  Buffer<const uint8_t> sees;  ///< It is 1 where a slot sees another, and else 0.
  bool holdsFlags = false;     ///< It is set unless the entries are added to the scores.
  bool isInverted = false;     ///< Its flags are true where a slot does not see.
};

/// Reads a mask, whether it is additive, says who sees, or says who does not. `entries` holds whole
/// squares. A slot also sees what it does in `otherHeads`, if that is not empty.
SquareReading readSquareMask(Device& device, const StoredElements& entries, SquareWindow window,
                             Span<const uint8_t> otherHeads = {});

/// Returns a StartMark for each slot. A span starts at a slot that attends, sees no earlier slot,
/// and is not seen by the slot before it.
Buffer<const uint8_t> markSquareStarts(Device& device, const Segments& rows,
                                       Span<const uint8_t> sees, Span<const int64_t> mask);

/// Returns the ordinary 0/1 mask that a square mask amounts to. `sees` has a square for each row,
/// or one for all rows.
Buffer<const uint8_t> flagAttending(Device& device, const Segments& rows, Span<const uint8_t> sees,
                                    int64_t side);

}  // namespace batchscope::intake
