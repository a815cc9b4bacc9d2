// The rules on which slots an attention mask of the ids' shape hides.

#include "kernels/packing/rules/padding.h"

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule maskHidesText{
    .id = "packing.mask-hides-text",
    .when = "The attention mask hides text that later tokens of its row follow.",
    .why =
        "Those later tokens are trained without a part of their context, which they have when "
        "served.",
    .advice =
        "Make the mask from the lengths. Neither the loss mask nor ids != pad_id will do, since "
        "the pad id is often EOS.",
};

constexpr Rule paddingAttended{
    .id = "packing.padding-attended",
    .severity = Severity::Error,
    .when =
        "A row opens with pad ids that the attention mask does not hide. Only a warning if the "
        "dump has no mask, and the model is a causal one of transformers.",
    .why =
        "Every token of the row attends to the padding and has its position moved by it, so the "
        "result depends on the other rows.",
    .advice = "Keep the tokenizer's attention_mask, and do not replace it by ones.",
};

constexpr Rule paddingInside{
    .id = "packing.padding-inside",
    .severity = Severity::Error,
    .when = "Padding lies between a rollout's prompt and its completion.",
    .why = "The completion's first token is predicted from a pad, and its positions may jump.",
    .advice = "Pad prompts on the left, with padding_side set to left.",
};

}  // namespace rules

namespace {

Expectation expectAttended(const SlotValues& values, int64_t slot) {
  return {{"attention to this token"}, {"a mask of 0 on", values.ids[slot], true}};
}

Expectation expectHidden(const SlotValues& values, int64_t slot) {
  return {{"a mask of 0"}, {"attention to", values.ids[slot], true}};
}

Expectation expectCompletion(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"the completion's first token"}, {"padding"}};
}

/// Returns whether the batch has ids and a mask for them that came from its trainer.
bool hasPlainMask(const intake::Batch& stored, const intake::Collated& batch) {
  return batch.fields.ids != nullptr && batch.fields.mask != nullptr && !stored.squareMask &&
         !stored.wasRagged && (!stored.maskWasMade || stored.answerColumn);
}

bool isPaddedRollout(const intake::Batch& stored, const intake::Collated& batch) {
  return batch.task.task == intake::Task::Rollout && batch.labels.exist() &&
         hasPlainMask(stored, batch);
}

void scanPadding(Inspection& check) {
  const intake::Collated& batch = check.batch();
  if (!hasPlainMask(check.stored(), batch)) {
    return;
  }
  Device& device = check.device();
  Scans& scans = check.scans();
  scans.gaps = {device, flagGaps(device, check.slots())};
  if (const std::optional<int64_t> padId = check.settings().integerIfAny(options::padId)) {
    // A piece of a long text may open with the id that parts its documents, and then with BOS. So
    // if the pad id may be one of those, it takes three to show padding.
    const bool isPadAlone =
        batch.layout.padIsDistinct && padId != check.settings().integerIfAny(options::bosId);
    scans.attendedPadding = findAttendedPadding(device, check.slots(), *padId, isPadAlone ? 2 : 3);
  }
  if (isPaddedRollout(check.stored(), batch)) {
    scans.paddingBeforeAnswers =
        findPaddingBeforeAnswers(device, check.slots(), batch.labels.shift());
  }
}

void checkHiddenText(Inspection& check) {
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  // The mask of a joined answer is its loss mask, which may rightly leave out a tool's reply.
  const int64_t answerColumn = check.stored().answerColumn.value_or(0);
  const Buffer<const uint8_t> hidden =
      check.scans().gaps.count(1) == 0
          ? Buffer<const uint8_t>()
          : markHiddenSlots(device, check.slots(),
                            batch.layout.padIsDistinct
                                ? check.settings().integerIfAny(options::padId)
                                : std::nullopt,
                            answerColumn > 0 ? answerColumn : batch.width);
  check.own()[Counted::InnerPadding] = countMarked(device, hidden, HiddenSlot::InnerPadding);
  // Where padding within rows is a habit, a lone hidden slot is only a short run of it. In a batch
  // with features, varied hidden ids may be a dummy image that the collator hides.
  const uint8_t text =
      (check.stored().mayHoldFeatures() ? 0 : HiddenSlot::Varied) |
      (check.holds([](const Census& all) { return all.isHabit(all[Counted::InnerPadding]); })
           ? 0
           : HiddenSlot::Lone);
  check.own()[Counted::RowsThatHideText] = check.countRowsOf(check.addAtSlots(
      rules::maskHidesText, batch.fields.mask->origin, listMarked(device, hidden, text),
      {"token", "is hidden from the text after it", "are hidden from the text after them"}));
}

void checkLeadingPadding(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const std::optional<int64_t> padId = check.settings().integerIfAny(options::padId);
  if (!check.canRun(rules::paddingAttended, {{!batch.dialect->isPacked, "padded rows", true},
                                             {padId.has_value(), "--pad-id"}})) {
    return;
  }
  check.addAtSlots(
      rules::paddingAttended, batch.fields.mask->origin,
      check.scans().attendedPadding.list(check.device()),
      {"row", "opens with padding that is not masked", "open with padding that is not masked"});
}

/// A transformers model that is given neither a mask nor positions attends to every slot.
void checkUnmaskedRows(Inspection& check) {
  const intake::Collated& batch = check.batch();
  if (!check.isForCausalModel() || !batch.layout.padId || batch.dialect->isPacked ||
      batch.labels.kind != intake::LabelReading::Kind::Stored ||
      batch.fields.positions != nullptr || batch.fields.ids == nullptr ||
      check.stored().mayHoldFeatures()) {
    return;
  }
  const HostArray<int64_t> offsets = batch.layout.rows.offsets.download(check.device());
  std::vector<int64_t> rowStarts;
  for (const int64_t first : batch.sequences.firstSlots.download(check.device())) {
    if (const int64_t start = offsets[stretchAt(offsets, first)]; first - start >= 2) {
      rowStarts.push_back(start);
    }
  }
  if (Finding* finding = check.addAtSlots(rules::paddingAttended, batch.fields.ids->origin,
                                          upload(check.device(), rowStarts),
                                          {"row", "opens with padding", "open with padding"})) {
    finding->severity = Severity::Warning;
    finding->message += fmt::format(". The {} has no attention_mask to hide it", check.wholeName());
  }
}

void checkPadding(Inspection& check) {
  const intake::Collated& batch = check.batch();
  if (!hasPlainMask(check.stored(), batch)) {
    checkUnmaskedRows(check);
    return;
  }
  checkHiddenText(check);
  checkLeadingPadding(check);
  if (isPaddedRollout(check.stored(), batch)) {
    check.addAtSlots(rules::paddingInside, batch.fields.mask->origin,
                     check.scans().paddingBeforeAnswers.list(check.device()),
                     {"row", "has padding between its prompt and its completion",
                      "have padding between their prompt and their completion"});
  }
}

}  // namespace

Family paddingFamily() {
  return {
      Stage::Slots,
      {{.rule = &rules::maskHidesText, .expectationAt = expectAttended, .canApply = hasPlainMask},
       {.rule = &rules::paddingAttended, .expectationAt = expectHidden, .canApply = hasPlainMask},
       {.rule = &rules::paddingInside,
        .expectationAt = expectCompletion,
        .canApply = isPaddedRollout}},
      checkPadding,
      false,
      scanPadding};
}

}  // namespace batchscope::packing
