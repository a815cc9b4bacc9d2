#include "kernels/packing/rules/padding.h"

#include "kernels/common/marks.h"
#include "kernels/packing/rules/padding.cuh"

namespace batchscope::packing {
namespace {

intake::SequenceWalk walkOf(const CollatedSlots& batch, int64_t shift = 0) {
  return intake::SequenceWalk({batch.tensors.ids, batch.sequences, shift});
}

}  // namespace

Offenders findAttendedPadding(Device& device, const CollatedSlots& batch, int64_t padId,
                              int64_t leastRun) {
  const Buffer<int64_t> offenders(device, batch.sequences.count());
  launch(device, offenders.size(), FindAttendedPadding{walkOf(batch), padId, leastRun, offenders});
  return {device, offenders};
}

Offenders findPaddingBeforeAnswers(Device& device, const CollatedSlots& batch, int64_t shift) {
  const Buffer<int64_t> offenders(device, batch.sequences.count());
  launch(device, offenders.size(), FindPaddingBeforeAnswers{walkOf(batch, shift), offenders});
  return {device, offenders};
}

Buffer<const uint8_t> flagGaps(Device& device, const CollatedSlots& batch) {
  const Buffer<uint8_t> gaps(device, batch.sequences.count());
  launch(device, gaps.size(),
         FlagGaps{walkOf(batch), batch.sequences.lengths, batch.layout.rows.offsets, gaps});
  return gaps;
}

Buffer<const uint8_t> markHiddenSlots(Device& device, const CollatedSlots& batch,
                                      MaybeId distinctPadId, int64_t endColumn) {
  const intake::FoundSequences& sequences = batch.sequences;
  const Segments& rows = batch.layout.rows;
  const MarkedInEach real = surveyMarked(device, rows, sequences.facts, intake::SlotFact::Real);
  const Buffer<uint8_t> marks(device, rows.items);
  launchRagged(device, rows,
               MarkHiddenSlots{batch.tensors.ids, batch.tensors.mask, sequences.facts, real.first,
                               real.last, distinctPadId, endColumn, marks});
  return marks;
}

}  // namespace batchscope::packing
