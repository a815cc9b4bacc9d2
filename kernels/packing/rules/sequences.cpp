#include "kernels/packing/rules/sequences.h"

#include "kernels/common/marks.h"
#include "kernels/packing/rules/labels.h"
#include "kernels/packing/rules/sequences.cuh"

namespace batchscope::packing {

Offenders findDoubleBos(Device& device, const CollatedSlots& batch, int64_t bosId) {
  const intake::FoundSequences& sequences = batch.sequences;
  const Buffer<int64_t> offenders(device, sequences.count());
  launch(device, sequences.count(),
         FindDoubleBos{batch.tensors.ids, sequences.facts, sequences.firstSlots, sequences.lengths,
                       bosId, offenders});
  return {device, offenders};
}

Offenders findUnsupervised(Device& device, const CollatedSlots& batch,
                           Span<const uint8_t> evidence) {
  const intake::FoundSequences& sequences = batch.sequences;
  const Buffer<const int64_t> liveLabels =
      countMarkedInEach(device, batch.layout.spans, evidence, LabelEvidence::LiveInSequence);
  const Buffer<int64_t> offenders(device, sequences.count());
  launch(device, sequences.count(),
         FindUnsupervised{sequences.firstSlots, sequences.lengths, sequences.spans, liveLabels,
                          offenders});
  return {device, offenders};
}

}  // namespace batchscope::packing
