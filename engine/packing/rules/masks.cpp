// The rules on attention masks that come with packed rows.

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/packing/attention.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule maskHidesPacking{
    .id = "packing.mask-hides-packing",
    .when = "Rows of several sequences come with a mask of only 0 and 1.",
    .why =
        "Given a mask, a model may obey it and not look for boundaries. Sequences then attend to "
        "each other.",
    .advice = "Drop attention_mask from a packed batch, as DataCollatorWithFlattening does.",
};

constexpr Rule maskCrossesBoundary{
    .id = "packing.mask-crosses-boundary",
    .severity = Severity::Error,
    .when = "A square mask lets a token see another sequence.",
    .why =
        "The model learns from the context of unrelated samples, which it never has when served.",
    .advice = "Make the mask block-diagonal: causal, and only within one sequence.",
};

}  // namespace rules

namespace {

Expectation expectOwnSequenceAlone(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"to see its own sequence alone"}, {"that it sees another"}};
}

void checkPlainMask(Inspection& check, const intake::Field& mask) {
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  if (countMarked(device, flagWithin(device, batch.tensors.mask, 0, 1), 1) != batch.slotCount()) {
    return;
  }
  const auto later = listMarked(device, batch.sequences.facts, intake::SlotFact::OpensLater);
  if (!later.empty()) {
    Finding& finding = check.add(
        rules::maskHidesPacking, mask.origin,
        fmt::format("{} holds only 0 and 1, and so hides that {} inside a row", mask.origin,
                    countedWith(later.size(), "sequence", "starts", "start")));
    finding.example = downloadOne(device, later.span(), 0);
  }
}

void checkSquareMask(Inspection& check, const intake::SquareMask& square) {
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  const Buffer<const int64_t> firstSeen =
      findCrossings(device, {upload(device, square.sees), square.side, batch.sequences.facts,
                             batch.layout.spans.offsets});
  if (Finding* finding =
          check.addAtSlots(rules::maskCrossesBoundary, square.origin,
                           listMarked(device, flagWithin(device, firstSeen, 0, INT64_MAX - 1), 1),
                           {"token", "sees another sequence", "see another sequence"})) {
    finding->message +=
        fmt::format(", which sees index {}",
                    downloadOne(device, firstSeen.span(), finding->offenders[0]) % batch.width);
  }
}

void checkMasks(Inspection& check) {
  if (!check.batch().maskOverridesBoundaries()) {
    return;
  }
  if (const intake::Field* mask = check.batch().fields.mask;
      mask != nullptr && !check.stored().maskWasMade) {
    checkPlainMask(check, *mask);
  }
  if (const std::optional<intake::SquareMask>& square = check.stored().squareMask) {
    checkSquareMask(check, *square);
  }
}

}  // namespace

Family maskFamily() {
  return {Stage::Slots,
          {{&rules::maskHidesPacking}, {&rules::maskCrossesBoundary, expectOwnSequenceAlone}},
          checkMasks};
}

}  // namespace batchscope::packing
