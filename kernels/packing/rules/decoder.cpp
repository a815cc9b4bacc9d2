#include "kernels/packing/rules/decoder.h"

#include "kernels/packing/rules/decoder.cuh"

namespace batchscope::packing {

Buffer<const uint8_t> findDecoderFaults(Device& device, const DecoderRows& decoder) {
  const Buffer<uint8_t> faults(device, decoder.rows.items);
  launchRagged(device, decoder.rows,
               FindDecoderFaults{decoder.labels, decoder.inputs, decoder.mask, decoder.ignoreIndex,
                                 decoder.padId, decoder.padIsDistinct, decoder.startId, faults});
  return faults;
}

}  // namespace batchscope::packing
