// The rules that judge each sequence as a whole.

#include "kernels/packing/rules/sequences.h"

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule doubleBos{
    .id = "packing.double-bos",
    .when = "A sequence opens with BOS twice.",
    .why = "The model is tuned on an opening that it sees neither in pre-training nor when served.",
    .advice = "A chat template writes BOS itself: tokenize its text with add_special_tokens=False.",
};

constexpr Rule unsupervised{
    .id = "packing.unsupervised",
    .severity = Severity::Error,
    .when = "A sequence has no trained token. Only a warning if another has one.",
    .why =
        "Such a sequence costs compute and teaches nothing. A batch of them has a loss of 0 or "
        "NaN.",
    .advice =
        "See whether truncation cut the answer off, or the template that marks answers fails to "
        "match. GRPO may mask a truncated completion on purpose.",
};

}  // namespace rules

namespace {

Expectation expectOneBos(const SlotValues& values, int64_t slot) {
  return {{"the first token of the text"}, {"a second BOS,", values.ids[slot], true}};
}

Expectation expectTrainedToken(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"a trained token in this sequence"}, {"none"}};
}

void checkDoubleBos(Inspection& check) {
  const intake::Collated& batch = check.batch();
  // GPT-2 has one token for BOS and EOS, and people pad on the left with that too.
  const std::optional<int64_t> bosId = check.settings().integerIfAny(options::bosId);
  const bool mayPadWithBos = !batch.dialect->isPacked && batch.fields.mask == nullptr &&
                             !batch.layout.padId &&
                             bosId == check.settings().integerIfAny(options::eosId);
  if (check.canRun(rules::doubleBos,
                   {check.ids(),
                    {bosId.has_value(), "--bos-id"},
                    {!mayPadWithBos, "--pad-id, to tell left padding from BOS"}})) {
    check.addAtSlots(
        rules::doubleBos, batch.fields.ids->origin,
        listDoubleBos(check.device(), check.slots(), bosId.value_or(0)),
        {"sequence", "opens with BOS twice, and not once", "open with BOS twice, and not once"});
  }
}

bool looksLikeMaskedLm(const Inspection& check) {
  const intake::Collated& batch = check.batch();
  return !batch.dialect->isPacked && !batch.labels.offset &&
         batch.labels.voters >= intake::leastVoters &&
         3 * batch.labels.voters < reduce(check.device(), batch.sequences.lengths, Reduction::Sum);
}

void checkSupervision(Inspection& check) {
  // A masked LM picks its few labels by chance, and so leaves some short rows without any.
  if (!check.canRun(rules::unsupervised, {check.labels(),
                                          {!looksLikeMaskedLm(check),
                                           "causal labels: these look like a masked LM's"}})) {
    return;
  }
  const intake::Collated& batch = check.batch();
  Finding* finding = check.addAtSlots(
      rules::unsupervised, batch.labels.origin,
      listUnsupervised(check.device(), check.slots(), check.labelFaults().evidence),
      {"sequence", "has no trained token", "have no trained token"});
  if (finding == nullptr) {
    return;
  }
  if (countMarked(check.device(), batch.sequences.facts, intake::SlotFact::Live) > 0) {
    finding->severity = Severity::Warning;
  } else {
    finding->message += ". Nothing in the batch is trained";
  }
}

void checkSequences(Inspection& check) {
  checkDoubleBos(check);
  checkSupervision(check);
}

}  // namespace

Family sequenceFamily() {
  return {Stage::Slots,
          {{&rules::doubleBos, expectOneBos}, {&rules::unsupervised, expectTrainedToken}},
          checkSequences};
}

}  // namespace batchscope::packing
