#include "kernels/packing/faults.h"

#include <algorithm>

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/packing/faults.cuh"

namespace batchscope::packing {
namespace {

Buffer<uint8_t> findPositionFaults(Device& device, const CollatedSlots& batch, int64_t base) {
  const Segments& rows = batch.layout.rows;
  if (batch.tensors.positions.empty()) {
    return filledMarks(device, rows.items, 0);
  }
  Buffer<uint8_t> faults(device, rows.items);
  launchRagged(device, rows,
               FindPositionFaults{batch.tensors.positions, batch.sequences.facts,
                                  batch.layout.width(), base, faults});
  return faults;
}

}  // namespace

Buffer<const uint8_t> findLabelFaults(Device& device, const CollatedSlots& batch,
                                      const std::vector<int64_t>& placeholderIds,
                                      const LabelRules& rules) {
  const intake::SlotTensors& tensors = batch.tensors;
  const bool hasPlaceholders = !placeholderIds.empty();
  const Buffer<uint8_t> faults(device, batch.layout.rows.items);
  launchRagged(
      device, batch.layout.rows,
      ScreenLabels{.ids = tensors.ids.empty() ? tensors.labels : tensors.ids,
                   .labels = tensors.labels,
                   .facts = batch.sequences.facts,
                   .isShifted = rules.shift == 1,
                   .followIds = rules.followIds,
                   .lastToken = rules.vocabSize.given ? rules.vocabSize.value - 1 : INT64_MAX,
                   .leastPlaceholder = hasPlaceholders ? std::ranges::min(placeholderIds) : 0,
                   .mostPlaceholder = hasPlaceholders ? std::ranges::max(placeholderIds) : -1,
                   .stopId = rules.stopId,
                   .faults = faults});

  const Buffer<const int64_t> suspects = listMarked(device, faults, suspectLabel);
  const Buffer<const int64_t> placeholders = upload(device, placeholderIds);
  launch(device, suspects.size(),
         FindLabelFaults{.suspects = suspects,
                         .ids = tensors.ids,
                         .labels = tensors.labels,
                         .facts = batch.sequences.facts,
                         .placeholderIds = placeholders,
                         .width = batch.layout.width(),
                         .rules = rules,
                         .faults = faults});
  return faults;
}

Buffer<const uint8_t> findSequenceFaults(Device& device, const CollatedSlots& batch,
                                         Span<const uint8_t> labelFaults, int64_t base,
                                         std::optional<int64_t> bosId) {
  const intake::FoundSequences& sequences = batch.sequences;
  const Buffer<uint8_t> faults = findPositionFaults(device, batch, base);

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
