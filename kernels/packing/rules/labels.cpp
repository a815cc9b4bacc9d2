#include "kernels/packing/rules/labels.h"

#include <algorithm>

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/packing/rules/labels.cuh"

namespace batchscope::packing {

Buffer<const int64_t> LabelFaults::slotsWith(Device& device, uint32_t fault) const {
  return gather(device, suspects, listMarked(device, faults, fault));
}

LabelFaults findLabelFaults(Device& device, const CollatedSlots& batch,
                            const std::vector<int64_t>& placeholderIds, const LabelRules& rules) {
  const intake::SlotTensors& tensors = batch.tensors;
  const bool hasPlaceholders = !placeholderIds.empty();
  const Buffer<uint8_t> evidence(device, batch.layout.rows.items);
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
                   .evidence = evidence});

  const Buffer<const int64_t> suspects = listMarked(device, evidence, LabelEvidence::Suspect);
  const Buffer<uint32_t> faults(device, suspects.size());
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
  return {evidence, suspects, faults};
}

}  // namespace batchscope::packing
