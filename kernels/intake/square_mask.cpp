#include "kernels/intake/square_mask.h"

#include "kernels/common/marks.h"
#include "kernels/intake/square_mask.cuh"

namespace batchscope::intake {

Buffer<const uint8_t> readSquareMask(Device& device, const StoredElements& entries, int64_t side) {
  const Buffer<uint8_t> marks(device, entries.size());
  launchLanes(device, entries.size() / side, side,
              MarkEntries{{entries.bytes, entries.dtype}, side, marks});
  const auto any = [&](uint8_t bit) { return countMarked(device, marks, bit) > 0; };

  if (isFloat(entries.dtype) && any(EntryMark::Negative)) {
    launch(device, marks.size(), ResolveEntries{EntryMark::AboveCutoff, true, marks});
    return marks;
  }
  // Megatron's masks are true where a slot does not see.
  const bool inverted = !any(EntryMark::NonZeroOnDiagonal) ||
                        (any(EntryMark::ZeroOnDiagonal) && !any(EntryMark::ZeroAboveDiagonal));
  launch(device, marks.size(), ResolveEntries{EntryMark::NonZero, !inverted, marks});
  return marks;
}

Buffer<const uint8_t> flagAttending(Device& device, const Segments& rows, Span<const uint8_t> sees,
                                    int64_t side) {
  const Buffer<uint8_t> flags(device, rows.items);
  launchRagged(device, rows, FlagAttending{{sees, side}, flags});
  return flags;
}

}  // namespace batchscope::intake
