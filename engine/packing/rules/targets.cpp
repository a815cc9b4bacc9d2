// The rules that hold each label against the token that it asks for. They need a shift that makes
// sense.

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"
#include "kernels/common/marks.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule labelLeak{
    .id = "packing.label-leak",
    .severity = Severity::Error,
    .when =
        "A label asks for the first token of the next sequence. Only a warning if all tokens are "
        "trained, or the labels come from a mask.",
    .why =
        "The end of one sample is trained to predict the start of an unrelated one. Only plain "
        "pre-training does that on purpose.",
    .advice = "Ignore each sequence's first label, or its last if the labels are shifted.",
};

constexpr Rule paddingSupervised{
    .id = "packing.padding-supervised",
    .severity = Severity::Error,
    .when = "A trained label asks for padding.",
    .why =
        "The model is taught to write padding, which is easy and so makes the loss look better "
        "than it is.",
    .advice = "Pad the labels with the ignore index, and any loss mask with 0.",
};

constexpr Rule labelMismatch{
    .id = "packing.label-mismatch",
    .when = "A trained label differs from the token that it asks for, while most do not.",
    .why = "At these slots the model is taught another text than it is shown.",
    .advice =
        "Copy the labels from the final ids. Tokenizing prompt and answer apart can cut words "
        "differently.",
};

constexpr Rule eosMasked{
    .id = "packing.eos-masked",
    .when = "A trained token is followed by an EOS that is not trained.",
    .why = "The model is never taught to stop, and runs on until the length limit.",
    .advice =
        "Mask labels by attention_mask and not by the pad id, or give padding an id of its own.",
};

}  // namespace rules

namespace {

Expectation expectAskedToken(const SlotValues& values, int64_t slot) {
  return {{"label", values.ids[slot + values.shift], true}, values.labelAt(slot)};
}

Expectation expectTrainedStop(const SlotValues& values, int64_t slot) {
  const bool isIgnored = values.labels[slot - values.shift] == values.ignoreIndex;
  return {{values.shift == 0 ? "label" : "the label before to be", values.ids[slot], true},
          isIgnored ? Expectation::Side{"label", values.ignoreIndex}
                    : Expectation::Side{"a loss mask of 0"}};
}

void checkLeaks(Inspection& check) {
  const intake::Collated& batch = check.batch();
  const bool judgesLeaks =
      batch.labels.shift() == 0 || batch.fields.ids != nullptr || batch.dialect->ignoresLastLabel;
  check.canRun(
      rules::labelLeak,
      {check.labels(), {batch.dialect->isPacked, "packed rows", true}, {judgesLeaks, "input_ids"}});
  Finding* leak = check.addAtLabels(
      rules::labelLeak, batch.labels.origin, LabelFault::Leak,
      {"label", "trains the end of a sequence to predict the next one's first token",
       "train the end of a sequence to predict the next one's first token"});
  if (leak != nullptr && (batch.labels.kind == intake::LabelReading::Kind::Derived ||
                          countMarked(check.device(), check.labelFaults().evidence,
                                      LabelEvidence::UnmarkedInside) == 0)) {
    leak->severity = Severity::Warning;
  }
}

void checkStops(Inspection& check) {
  const std::optional<int64_t> stopId = check.stopId();
  if (check.canRun(rules::eosMasked,
                   {check.labels(), check.ids(), {stopId.has_value(), "--eos-id"}})) {
    const std::string stop =
        fmt::format("in an untrained {} (id {})",
                    check.settings().has(options::eosId) ? "EOS" : "pad token, which may be EOS",
                    stopId.value_or(0));
    check.addAtLabels(rules::eosMasked, check.batch().fields.ids->origin, LabelFault::EosMasked,
                      {"trained text", "ends " + stop, "end " + stop});
  }
}

void checkTargets(Inspection& check) {
  const std::string& name = check.batch().labels.origin;
  checkLeaks(check);

  check.canRun(rules::paddingSupervised, {check.labels()});
  check.addAtLabels(rules::paddingSupervised, name, LabelFault::OnPadding,
                    {"label", "trains on padding", "train on padding"});

  check.canRun(rules::labelMismatch, {check.labels(), check.ids(), check.labelOffset()});
  check.addAtLabels(rules::labelMismatch, name, LabelFault::Mismatch,
                    {"label", "differs from the token that it stands for",
                     "differ from the tokens that they stand for"});

  checkStops(check);
}

}  // namespace

Family targetFamily() {
  return {Stage::Labels,
          {{&rules::labelLeak, expectIgnoredLabel},
           {&rules::paddingSupervised, expectIgnoredLabel},
           {&rules::labelMismatch, expectAskedToken},
           {&rules::eosMasked, expectTrainedStop}},
          checkTargets};
}

}  // namespace batchscope::packing
