// The rules on attention masks that come with packed rows, and on square ones.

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

constexpr Rule seesLabel{
    .id = "packing.sees-label",
    .severity = Severity::Error,
    .when = "A square mask lets a trained slot attend to the token that it predicts.",
    .why = "The model copies the answer. The loss drops to nearly 0, and nothing is learnt.",
    .advice = "Multiply the mask by a lower triangle, in which the rows are the queries.",
};

constexpr Rule maskNotAdditive{
    .id = "packing.mask-not-additive",
    .severity = Severity::Error,
    .when = "A transformers model is given a square mask of floats that are 0 and 1.",
    .why =
        "The model adds the mask to its attention scores, so nothing is hidden, not even the "
        "future.",
    .advice = "Give a bool mask, or 0 where a slot sees and the least float where it does not.",
};

}  // namespace rules

namespace {

Expectation expectOwnSequenceAlone(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"to see its own sequence alone"}, {"that it sees another"}};
}

Expectation expectPastAlone(const SlotValues& values, int64_t slot) {
  return {
      {"not to see the next token"},
      {"that it sees",
       values.ids.empty() ? values.labels[slot + 1 - values.shift] : values.ids[slot + 1], true}};
}

bool hasSquareMask(const intake::Batch& stored, const intake::Collated& /*batch*/) {
  return stored.squareMask.has_value();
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

void checkCrossings(Inspection& check, const intake::SquareMask& square,
                    const SquareMaskOnSpans& mask) {
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  const Buffer<const int64_t> firstSeen = findCrossings(device, mask);
  if (Finding* finding =
          check.addAtSlots(rules::maskCrossesBoundary, square.origin,
                           listMarked(device, flagWithin(device, firstSeen, 0, INT64_MAX - 1), 1),
                           {"token", "sees another sequence", "see another sequence"})) {
    finding->message +=
        fmt::format(", which sees index {}",
                    downloadOne(device, firstSeen.span(), finding->offenders[0]) % batch.width);
    check.excuseAcrossDocuments(finding);
  }
}

void checkSquareMask(Inspection& check, const intake::SquareMask& square) {
  const intake::Collated& batch = check.batch();
  const Buffer<const uint8_t> sees = upload(check.device(), square.sees);
  const SquareMaskOnSpans mask{sees, square.side, batch.sequences.facts,
                               batch.layout.spans.offsets};
  if (batch.maskOverridesBoundaries()) {
    checkCrossings(check, square, mask);
  }
  if (check.canRun(rules::seesLabel, {check.labels(), check.nextTokens()})) {
    check.addAtSlots(
        rules::seesLabel, square.origin, listSeenLabels(check.device(), mask, batch.labels.shift()),
        {"slot", "sees the token that it predicts", "see the token that they predict"});
  }
  const intake::Trainer* trainer = check.stored().trainer;
  const bool isForTransformers = trainer != nullptr && trainer->addsSquareMask;
  // Megatron's model has the same names for its inputs, and takes true for hidden.
  if (square.isInverted && !square.isFloatFlags && isForTransformers && check.nextTokens().isMet &&
      (check.settings().has(intake::trainerOption) ||
       (check.isForCausalModel() && batch.labels.offset == 0))) {
    check
        .add(rules::seesLabel, square.origin,
             fmt::format("{} is true on the future, and {} takes true for seen", square.origin,
                         trainer->title))
        .example = 0;
  }
  if (square.isFloatFlags && isForTransformers) {
    check
        .add(rules::maskNotAdditive, square.origin,
             fmt::format("{} holds floats that are never negative, where 0 and the least float "
                         "were expected",
                         square.origin))
        .example = 0;
  }
}

void checkMasks(Inspection& check) {
  const intake::Collated& batch = check.batch();
  // A dataset's mask of ones is dropped by the collator that turns its lengths into positions.
  if (const intake::Field* mask = batch.fields.mask;
      mask != nullptr && !check.stored().maskWasMade && !check.stored().chunk &&
      batch.maskOverridesBoundaries() && batch.dialect->boundaries != intake::Boundaries::Lengths) {
    checkPlainMask(check, *mask);
  }
  if (const std::optional<intake::SquareMask>& square = check.stored().squareMask) {
    checkSquareMask(check, *square);
  }
}

}  // namespace

Family maskFamily() {
  return {Stage::Slots,
          {{&rules::maskHidesPacking},
           {&rules::maskCrossesBoundary, expectOwnSequenceAlone},
           {.rule = &rules::seesLabel, .expectationAt = expectPastAlone, .canApply = hasSquareMask},
           {.rule = &rules::maskNotAdditive, .canApply = hasSquareMask}},
          checkMasks};
}

}  // namespace batchscope::packing
