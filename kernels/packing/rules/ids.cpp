#include "kernels/packing/rules/ids.h"

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/packing/rules/ids.cuh"

namespace batchscope::packing {

Buffer<const uint8_t> screenIds(Device& device, const CollatedSlots& batch, const IdRules& rules) {
  const Buffer<uint8_t> evidence(device, batch.tensors.ids.size());
  launch(device, evidence.size(),
         ScreenIds{batch.tensors.ids, batch.sequences.facts, rules, evidence});
  return evidence;
}

Buffer<const int64_t> listBadIds(Device& device, const CollatedSlots& batch,
                                 const CountedMarks<uint8_t>& evidence,
                                 const std::vector<int64_t>& placeholderIds,
                                 IdExemptions exemptions) {
  Buffer<const int64_t> suspects = evidence.list(device, IdEvidence::OutOfRange);
  if (suspects.empty()) {
    return suspects;
  }
  const Buffer<const int64_t> placeholders = upload(device, placeholderIds);
  const Buffer<int64_t> offenders(device, suspects.size());
  launch(device, suspects.size(),
         FindBadIds{suspects, batch.tensors.ids, batch.sequences.facts, placeholders, exemptions,
                    batch.tensors.ignoreIndex, offenders});
  return withoutNegatives(device, offenders);
}

Buffer<const int64_t> listUnknownTokens(Device& device, const CollatedSlots& batch,
                                        int64_t unknownId) {
  const Span<const int64_t> ids = batch.tensors.ids;
  const Buffer<const uint8_t> real =
      flagMarked(device, batch.sequences.facts, intake::SlotFact::Real);
  const Buffer<uint8_t> known = filledMarks(device, ids.size(), 1);
  unmarkWhere(device, real, 0, 1, known);
  unmarkWhere(device, ids, unknownId, 1, known);
  const MarkedInEach text = surveyMarked(device, batch.layout.spans, known, 1);

  const Buffer<uint8_t> unknown = filledMarks(device, ids.size(), 1);
  unmarkWhere(device, real, 0, 1, unknown);
  unmarkWhere(device, known, 1, 1, unknown);
  launchRagged(device, batch.layout.spans, KeepBetween{text.first, text.last, unknown});
  return listMarked(device, unknown, 1);
}

}  // namespace batchscope::packing
