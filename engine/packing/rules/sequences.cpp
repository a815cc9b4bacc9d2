// The rules that judge each sequence as a whole.

#include "kernels/packing/rules/sequences.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule doubleBos{
    .id = "packing.double-bos",
    .when = "A sequence opens with BOS twice, or a decoder's row with its start token twice.",
    .why = "The model is tuned on an opening that it sees neither in pre-training nor when served.",
    .advice = "A chat template writes BOS itself: tokenize its text with add_special_tokens=False.",
};

constexpr Rule unsupervised{
    .id = "packing.unsupervised",
    .severity = Severity::Error,
    .when =
        "A sequence has no trained token. Only a warning if another has one, and in a rollout a "
        "note.",
    .why =
        "Such a sequence costs compute and teaches nothing. A batch of them has a loss of 0 or "
        "NaN.",
    .advice =
        "See whether truncation cut the answer off, or the template that marks answers fails to "
        "match. GRPO may mask a truncated completion on purpose.",
};

constexpr Rule duplicateSequences{
    .id = "packing.duplicate-sequences",
    .when = "Half of a batch's sequences or more repeat another one.",
    .why = "The batch is smaller than it looks, and the run may see only a few samples.",
    .advice =
        "See whether the dataset uses its index, and whether the workers of the loader share a "
        "seed or a shard.",
};

}  // namespace rules

namespace {

Expectation expectOneBos(const SlotValues& values, int64_t slot) {
  return {{"the first token of the text"}, {"a second BOS,", values.ids[slot], true}};
}

Expectation expectTrainedToken(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"a trained token in this sequence"}, {"none"}};
}

Expectation expectOwnText(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"a sample of its own"}, {"a copy of an earlier one"}};
}

/// Samples with the same text may have different images, and answers have rules of their own.
bool shouldDiffer(const intake::Batch& stored, const intake::Collated& batch) {
  return batch.task.task == intake::Task::Causal && batch.labels.exist() &&
         batch.fields.ids != nullptr && !stored.mayHoldFeatures() && !stored.chunk;
}

void scanSequences(Inspection& check) {
  const intake::Collated& batch = check.batch();
  Device& device = check.device();
  Scans& scans = check.scans();
  if (const std::optional<int64_t> bosId = check.settings().integerIfAny(options::bosId);
      bosId && check.ids().isMet) {
    scans.doubleBos = findDoubleBos(device, check.slots(), *bosId);
  }
  if (batch.labels.exist()) {
    scans.unsupervised = findUnsupervised(device, check.slots(), check.evidence().marks());
  }
  if (shouldDiffer(check.stored(), batch)) {
    scans.duplicates = {device, batch.texts(), intake::TextPart::Whole};
  }
}

void checkDuplicates(Inspection& check) {
  // Shorter sequences are alike by chance, or are filler.
  constexpr int64_t shortest = 8;
  const intake::Collated& batch = check.batch();
  if (!shouldDiffer(check.stored(), batch)) {
    return;
  }
  Device& device = check.device();
  std::vector<int64_t> copies;
  for (const intake::AnswerSet& group : check.scans().duplicates.finish(device, batch.texts())) {
    if (group.sharedTokens >= shortest) {
      copies.insert(copies.end(), group.sequences.begin() + 1, group.sequences.end());
    }
  }
  if (2 * std::ssize(copies) >= batch.sequences.count()) {
    std::ranges::sort(copies);
    const std::string all = "of " + grouped(batch.sequences.count());
    check.addAtSlots(rules::duplicateSequences, batch.fields.ids->origin,
                     gather(device, batch.sequences.firstSlots, upload(device, copies)),
                     {"sequence", all + " repeats an earlier one", all + " repeat an earlier one"});
  }
}

void checkDoubleBos(Inspection& check) {
  const intake::Collated& batch = check.batch();
  // GPT-2 has one token for BOS and EOS, and people pad on the left with that too.
  const std::optional<int64_t> bosId = check.settings().integerIfAny(options::bosId);
  const bool mayPadWithBos = !batch.dialect->isPacked && batch.fields.mask == nullptr &&
                             !batch.layout.padId &&
                             bosId == check.settings().integerIfAny(options::eosId);
  if (check.canRun(rules::doubleBos,
                   {{check.ids().isMet, check.ids().what, batch.task.task == intake::Task::Seq2seq},
                    {bosId.has_value(), "--bos-id"},
                    {!mayPadWithBos, "--pad-id, to tell left padding from BOS"}})) {
    check.addAtSlots(
        rules::doubleBos, batch.fields.ids->origin, check.scans().doubleBos.list(check.device()),
        {"sequence", "opens with BOS twice, and not once", "open with BOS twice, and not once"});
  }
}

void checkSupervision(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const intake::Question trainsAny = [](const Census& all) { return all[Counted::Trained] > 0; };
  // A masked LM picks its few labels by chance, and so leaves some short rows without any.
  Need everySequence = check.nextTokens();
  everySequence.isMet =
      everySequence.isMet || batch.task.task == intake::Task::Seq2seq || !check.holds(trainsAny);
  if (!check.canRun(rules::unsupervised, {check.labels(), everySequence})) {
    return;
  }
  Finding* finding = check.addAtSlots(
      rules::unsupervised, batch.labels.origin, check.scans().unsupervised.list(check.device()),
      {"sequence", "has no trained token", "have no trained token"});
  if (finding == nullptr) {
    return;
  }
  if (trainsAny(check.whole())) {
    // A rollout may mask a completion that was cut off.
    finding->severity =
        batch.task.task == intake::Task::Rollout ? Severity::Info : Severity::Warning;
  } else {
    finding->message += fmt::format(". Nothing in the {} is trained", check.wholeName());
  }
}

void checkSequences(Inspection& check) {
  checkDoubleBos(check);
  checkSupervision(check);
  checkDuplicates(check);
}

}  // namespace

Family sequenceFamily() {
  return {Stage::Slots,
          {{&rules::doubleBos, expectOneBos},
           {&rules::unsupervised, expectTrainedToken},
           {.rule = &rules::duplicateSequences,
            .expectationAt = expectOwnText,
            .canApply = shouldDiffer}},
          checkSequences,
          false,
          scanSequences};
}

}  // namespace batchscope::packing
