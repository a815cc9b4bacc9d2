#include "kernels/packing/rules/repeats.cuh"

#include "kernels/common/rows.h"

namespace batchscope::packing {

Buffer<const int64_t> listRepeats(Device& device, const CollatedSlots& batch,
                                  const std::vector<int64_t>& exemptIds) {
  const intake::SlotTensors& tensors = batch.tensors;
  const Buffer<int64_t> starts(device, tensors.ids.size() / FindRepeats::window);
  const Buffer<const int64_t> exempt = upload(device, exemptIds);
  launch(device, starts.size(),
         FindRepeats{tensors.ids, batch.sequences.facts, exempt, !tensors.labels.empty(), starts});
  return withoutNegatives(device, starts);
}

}  // namespace batchscope::packing
