#include "kernels/packing/rules/endings.h"

#include "kernels/packing/rules/endings.cuh"

namespace batchscope::packing {

Buffer<const uint8_t> markEndings(Device& device, const CollatedSlots& batch,
                                  Span<const int64_t> slots, const EndingIds& wanted) {
  const Buffer<uint8_t> endings(device, slots.size());
  const Buffer<const int64_t> listedIds = upload(device, wanted.ids);
  launch(device, slots.size(),
         MarkEndings{.slots = slots,
                     .ids = batch.tensors.ids,
                     .facts = batch.sequences.facts,
                     .listedIds = listedIds,
                     .areExcluded = wanted.areExcluded,
                     .mayPad = wanted.mayPad,
                     .shift = wanted.shift,
                     .rowOffsets = batch.layout.rows.offsets,
                     .endings = endings});
  return endings;
}

}  // namespace batchscope::packing
