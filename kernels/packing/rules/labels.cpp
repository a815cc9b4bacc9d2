#include "kernels/packing/rules/labels.h"

#include <algorithm>

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/packing/rules/labels.cuh"

namespace batchscope::packing {

namespace {

IdRange rangeOf(const std::vector<int64_t>& ids) {
  if (ids.empty()) {
    return {};
  }
  const auto [least, most] = std::ranges::minmax(ids);
  const uint64_t reach = static_cast<uint64_t>(most) - static_cast<uint64_t>(least);
  return {least, std::max(reach, reach + 1)};
}

}  // namespace

Buffer<const int64_t> LabelFaults::slotsWith(Device& device, uint32_t fault) const {
  return gather(device, suspects, listMarked(device, faults, fault));
}

LabelFaults findLabelFaults(Device& device, const CollatedSlots& batch,
                            const LabelLandmarks& landmarks, const LabelRules& rules) {
  const intake::SlotTensors& tensors = batch.tensors;
  const Buffer<uint8_t> evidence(device, batch.layout.rows.items);
  launchRagged(device, batch.layout.rows,
               ScreenLabels{.ids = tensors.ids.empty() ? tensors.labels : tensors.ids,
                            .labels = tensors.labels,
                            .facts = batch.sequences.facts,
                            .rules = rules,
                            .placeholders = rangeOf(landmarks.placeholderIds),
                            .stops = rangeOf(landmarks.stopIds),
                            .padOrNoToken = rules.padId.given ? rules.padId.value : -1,
                            .evidence = evidence});
  if (!batch.layout.seams.empty()) {
    launchRagged(device, batch.layout.rows, SuspectSeams{batch.layout.seams, evidence});
  }

  const Buffer<const int64_t> suspects = listMarked(device, evidence, LabelEvidence::Suspect);
  const Buffer<uint32_t> faults(device, suspects.size());
  const Buffer<const int64_t> placeholders = upload(device, landmarks.placeholderIds);
  const Buffer<const int64_t> stops = upload(device, landmarks.stopIds);
  launch(device, suspects.size(),
         FindLabelFaults{.suspects = suspects,
                         .ids = tensors.ids,
                         .labels = tensors.labels,
                         .facts = batch.sequences.facts,
                         .placeholderIds = placeholders,
                         .stopIds = stops,
                         .seams = batch.layout.seams,
                         .rowOffsets = batch.layout.rows.offsets,
                         .rules = rules,
                         .faults = faults});
  return {evidence, suspects, faults};
}

}  // namespace batchscope::packing
