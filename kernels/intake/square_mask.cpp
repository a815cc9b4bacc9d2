#include "kernels/intake/square_mask.h"

#include "kernels/common/marks.h"
#include "kernels/intake/square_mask.cuh"

namespace batchscope::intake {

SquareReading readSquareMask(Device& device, const StoredElements& entries, SquareWindow window,
                             Span<const uint8_t> otherHeads) {
  const int64_t lines = entries.size() / window.keys;
  const Buffer<uint8_t> marks(device, lines * window.side);
  launchLanes(device, lines, window.side,
              MarkEntries{{entries.bytes, entries.dtype}, window, marks});
  const auto any = [&](uint8_t bit) { return countMarked(device, marks, bit) > 0; };

  if (isFloat(entries.dtype) && any(EntryMark::Negative)) {
    launch(device, marks.size(), ResolveEntries{EntryMark::AboveCutoff, true, otherHeads, marks});
    return {marks};
  }

  // Megatron's masks are true where a slot does not see.
  const bool inverted = !any(EntryMark::NonZeroOnDiagonal) ||
                        (any(EntryMark::ZeroOnDiagonal) && !any(EntryMark::ZeroAboveDiagonal));
  const bool holdsFlags = any(EntryMark::NonZero);
  launch(device, marks.size(), ResolveEntries{EntryMark::NonZero, !inverted, otherHeads, marks});
  return {marks, holdsFlags, holdsFlags && inverted};
}

Buffer<const uint8_t> markSquareStarts(Device& device, const Segments& rows,
                                       Span<const uint8_t> sees, Span<const int64_t> mask) {
  const Buffer<uint8_t> marks(device, rows.items);
  launchRagged(device, rows, MarkSquareStarts{{sees, rows.evenWidth()}, mask, marks});
  return marks;
}

Buffer<const uint8_t> flagAttending(Device& device, const Segments& rows, Span<const uint8_t> sees,
                                    int64_t side) {
  const Buffer<uint8_t> flags(device, rows.items);
  launchRagged(device, rows, FlagAttending{{sees, side}, flags});
  return flags;
}

}  // namespace batchscope::intake
