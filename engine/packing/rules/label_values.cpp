// The rules on what a trained label may be, whichever token it stands for.

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule placeholderSupervised{
    .id = "packing.placeholder-supervised",
    .severity = Severity::Error,
    .when = "A trained label is a placeholder id.",
    .why = "The model is taught to write placeholders, which are easy and so dilute the loss.",
    .advice = "Set the labels of image, video and audio tokens to the ignore index.",
};

constexpr Rule labelRange{
    .id = "packing.label-range",
    .severity = Severity::Error,
    .when = "A trained label is negative, or past the vocabulary.",
    .why = "Cross-entropy stops with a device-side assert, or a fused kernel reads out of bounds.",
    .advice =
        "Mask with the ignore index that the loss uses, and resize the embeddings after "
        "adding tokens.",
};

}  // namespace rules

namespace {

Expectation expectLabelInRange(const SlotValues& values, int64_t slot) {
  return {values.vocabSize ? Expectation::Side{"a label from 0 to", *values.vocabSize - 1}
                           : Expectation::Side{"a label of 0 or more"},
          values.labelAt(slot)};
}

void checkLabelValues(Inspection& check) {
  const Settings& settings = check.settings();
  const std::string& name = check.batch().labels.origin;
  check.canRun(rules::placeholderSupervised,
               {check.labels(),
                {settings.has(options::placeholderId) || check.stored().mayHoldFeatures(),
                 "images or audio", true},
                {settings.has(options::placeholderId), "--placeholder-id"}});
  check.addAtLabels(rules::placeholderSupervised, name, LabelFault::Placeholder,
                    {"label", "is a placeholder id", "are placeholder ids"});

  check.canRun(rules::labelRange, {check.labels(),
                                   {settings.has(options::vocabSize),
                                    "--vocab-size (negative values were looked for)"}});
  Finding* finding = check.addAtLabels(
      rules::labelRange, name, LabelFault::OutOfRange,
      {"label", "is neither a token nor ignored", "are neither tokens nor ignored"});
  if (const int64_t label = finding != nullptr ? check.values().labels[finding->offenders[0]] : 0;
      label < 0) {
    finding->message += fmt::format(". If your loss ignores {0}, give --ignore-index {0}", label);
    finding->cure =
        Cure{fmt::format("Ignore label {}", label), &options::ignoreIndex, std::to_string(label)};
  }
}

}  // namespace

Family labelValueFamily() {
  return {Stage::Slots,
          {{&rules::placeholderSupervised, expectIgnoredLabel},
           {&rules::labelRange, expectLabelInRange}},
          checkLabelValues,
          true};
}

}  // namespace batchscope::packing
