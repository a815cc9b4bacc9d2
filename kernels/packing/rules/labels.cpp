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
  return gather(device, suspects, faults.list(device, fault));
}

LabelScreening::LabelScreening(Device& device, const CollatedSlots& batch, LabelLandmarks landmarks,
                               const LabelRules& rules)
    : landmarks_(std::move(landmarks)), rules_(rules) {
  const intake::SlotTensors& tensors = batch.tensors;
  const Buffer<uint8_t> evidence(device, batch.layout.rows.items);
  launchRagged(device, batch.layout.rows,
               ScreenLabels{.ids = tensors.ids.empty() ? tensors.labels : tensors.ids,
                            .labels = tensors.labels,
                            .facts = batch.sequences.facts,
                            .rules = rules,
                            .placeholders = rangeOf(landmarks_.placeholderIds),
                            .stops = rangeOf(landmarks_.stopIds),
                            .padOrNoToken = rules.padId.given ? rules.padId.value : -1,
                            .evidence = evidence});
  if (!batch.layout.seams.empty()) {
    launchRagged(device, batch.layout.rows, SuspectSeams{batch.layout.seams, evidence});
  }
  evidence_ = {device, evidence, static_cast<uint8_t>(~LabelEvidence::Suspect)};
  suspects_ = {device, evidence, LabelEvidence::Suspect};
}

LabelFaults LabelScreening::finish(Device& device, const CollatedSlots& batch) const {
  const intake::SlotTensors& tensors = batch.tensors;
  const Buffer<const int64_t> suspects = suspects_.indices(device);
  const Buffer<uint32_t> faults(device, suspects.size());
  const Buffer<const int64_t> placeholders = upload(device, landmarks_.placeholderIds);
  const Buffer<const int64_t> stops = upload(device, landmarks_.stopIds);
  launch(device, suspects.size(),
         FindLabelFaults{.suspects = suspects,
                         .ids = tensors.ids,
                         .labels = tensors.labels,
                         .facts = batch.sequences.facts,
                         .placeholderIds = placeholders,
                         .stopIds = stops,
                         .seams = batch.layout.seams,
                         .rowOffsets = batch.layout.rows.offsets,
                         .rules = rules_,
                         .faults = faults});
  return {evidence_, suspects, {device, faults}};
}

}  // namespace batchscope::packing
