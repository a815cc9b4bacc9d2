#include "kernels/packing/view_marks.h"

#include "kernels/packing/view_marks.cuh"

namespace batchscope::packing {

Buffer<const uint8_t> markSourceTokens(Device& device, Span<const uint8_t> tokenMarks) {
  const Buffer<uint8_t> marks(device, tokenMarks.size());
  launch(device, marks.size(), MarkSourceTokens{tokenMarks, marks});
  return marks;
}

CollatedMarks markCollatedSlots(Device& device, const Segments& rows, Span<const int64_t> ids,
                                Span<const uint8_t> facts, Span<const int64_t> placeholderIds,
                                int64_t shift) {
  CollatedMarks marks{{device, rows.items}, {device, rows.items}};
  launchRagged(device, rows,
               MarkCollatedSlots{ids, facts, placeholderIds, shift, marks.slots, marks.tokens});
  return marks;
}

}  // namespace batchscope::packing
