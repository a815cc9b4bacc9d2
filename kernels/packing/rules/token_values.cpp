#include "kernels/packing/rules/token_values.h"

#include "kernels/common/marks.h"
#include "kernels/packing/rules/token_values.cuh"

namespace batchscope::packing {

Buffer<const int64_t> listNonFinite(Device& device, const Segments& rows,
                                    const CollatedSlots& batch, const ValuesOnSlots& values,
                                    int64_t shift) {
  const Buffer<uint8_t> flags(device, rows.items);
  launchRagged(device, rows,
               FlagNonFinite{values, batch.sequences.facts, rows.evenWidth(), shift,
                             !batch.tensors.labels.empty(), flags});
  return listMarked(device, flags, 1);
}

}  // namespace batchscope::packing
