#include "kernels/packing/rules/truncation.cuh"

#include "kernels/common/rows.h"

namespace batchscope::packing {

MeasuredCut measureCut(Device& device, const CollatedSlots& batch, const LengthLimit& limit,
                       Span<const chat::Turn> turns) {
  const intake::FoundSequences& sequences = batch.sequences;
  const Buffer<uint8_t> losses(device, sequences.count());
  const Buffer<int64_t> firstLosses(device, sequences.count());
  const Buffer<int64_t> sums = filled(device, CutSum::Count, 0);
  const Buffer<const int64_t> stopIds = upload(device, limit.stopIds);
  launch(device, sequences.count(),
         MeasureCut{intake::SequenceWalk({batch.tensors.ids, sequences, limit.shift}),
                    sequences.lengths, turns, stopIds, limit.length, losses, firstLosses, sums});
  return {losses, firstLosses, sums};
}

}  // namespace batchscope::packing
