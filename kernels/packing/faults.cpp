#include "kernels/packing/faults.h"

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/packing/faults.cuh"

namespace batchscope::packing {

Buffer<const uint8_t> findLabelFaults(Device& device, const CollatedSlots& batch,
                                      Span<const int64_t> placeholderIds, const LabelRules& rules) {
  const Buffer<uint8_t> faults(device, batch.layout.rows.items);
  launchRagged(device, batch.layout.rows,
               FindLabelFaults{.ids = batch.tensors.ids,
                               .labels = batch.tensors.labels,
                               .facts = batch.sequences.facts,
                               .placeholderIds = placeholderIds,
                               .width = batch.layout.width(),
                               .rules = rules,
                               .faults = faults});
  return faults;
}

Buffer<const uint8_t> findSequenceFaults(Device& device, const CollatedSlots& batch,
                                         Span<const uint8_t> labelFaults, int64_t base,
                                         std::optional<int64_t> bosId) {
  const intake::FoundSequences& sequences = batch.sequences;
  const Buffer<uint8_t> faults(device, batch.layout.rows.items);
  launchRagged(device, batch.layout.rows,
               FindPositionFaults{batch.tensors.positions, sequences.facts, batch.layout.width(),
                                  base, faults});

  Buffer<const int64_t> liveLabels;
  if (!labelFaults.empty()) {
    liveLabels = gather(
        device,
        countMarkedInEach(device, batch.layout.spans, labelFaults, LabelFault::LiveInSequence),
        sequences.spans);
  }
  launch(device, sequences.count(),
         FindSequenceFaults{.ids = bosId ? batch.tensors.ids : Buffer<const int64_t>(),
                            .facts = sequences.facts,
                            .firstSlots = sequences.firstSlots,
                            .lengths = sequences.lengths,
                            .liveLabels = liveLabels,
                            .bosId = bosId.value_or(0),
                            .faults = faults});
  return faults;
}

Buffer<const int64_t> listStrayChanges(Device& device, const CollatedSlots& batch,
                                       Span<const int64_t> lastOffsets) {
  const Buffer<uint8_t> flags(device, batch.layout.rows.items);
  launchRagged(device, batch.layout.rows,
               FlagStrayChanges{batch.tensors.seqIdx, batch.sequences.facts, lastOffsets, flags});
  return listMarked(device, flags, 1);
}

}  // namespace batchscope::packing
