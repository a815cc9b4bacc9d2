#include "kernels/packing/rules/positions.h"

#include "kernels/packing/rules/positions.cuh"

namespace batchscope::packing {

Buffer<const uint8_t> findPositionFaults(Device& device, const CollatedSlots& batch, int64_t base) {
  const Buffer<uint8_t> faults(device, batch.layout.rows.items);
  launchRagged(device, batch.layout.rows,
               FindPositionFaults{batch.tensors.positions, batch.sequences.facts,
                                  batch.layout.rows.evenWidth(), base, faults});
  return faults;
}

}  // namespace batchscope::packing
