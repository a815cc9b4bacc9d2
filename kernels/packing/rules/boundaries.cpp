#include "kernels/packing/rules/boundaries.h"

#include "kernels/common/marks.h"
#include "kernels/packing/rules/boundaries.cuh"

namespace batchscope::packing {

Buffer<const int64_t> listStrayChanges(Device& device, const CollatedSlots& batch,
                                       Span<const int64_t> lastOffsets) {
  const Buffer<uint8_t> flags(device, batch.layout.rows.items);
  launchRagged(device, batch.layout.rows,
               FlagStrayChanges{batch.tensors.seqIdx, batch.sequences.facts, lastOffsets, flags});
  return listMarked(device, flags, 1);
}

Buffer<const int64_t> listInnerResets(Device& device, const CollatedSlots& batch) {
  const Buffer<uint8_t> flags(device, batch.layout.rows.items);
  launchRagged(device, batch.layout.rows, FlagInnerResets{batch.sequences.facts, flags});
  return listMarked(device, flags, 1);
}

}  // namespace batchscope::packing
