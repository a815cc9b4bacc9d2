// The rules on how far the labels are shifted against the ids.

#include <fmt/core.h>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule doubleShift{
    .id = "packing.double-shift",
    .severity = Severity::Error,
    .when =
        "The labels are shifted further than the loss expects. Only a warning if that expectation "
        "is a guess.",
    .why =
        "Shifted twice, the labels teach the model to skip a token. The loss still falls, and "
        "the text comes out garbled.",
    .advice = "Shift once: in the collator or in the loss. transformers models do it in the loss.",
};

constexpr Rule missingShift{
    .id = "packing.missing-shift",
    .severity = Severity::Error,
    .when =
        "The labels are shifted less than the loss expects. Only a warning if that expectation is "
        "a guess.",
    .why =
        "The model is asked for a token that it has been shown. The loss drops to nearly 0, and "
        "it learns only to copy.",
    .advice = "Shift the labels left by one within each sequence, or have the loss do it.",
};

}  // namespace rules

namespace {

std::string placeOfOffset(int64_t offset) {
  switch (offset) {
    case -1:
      return "the previous token";
    case 0:
      return "the token in the same slot";
    case 1:
      return "the next token";
    default:
      return "the token after the next";
  }
}

/// Finds a label that equals the id at the offset, and not the one that it should.
std::optional<int64_t> exampleOfOffset(const SlotValues& values, int64_t offset, int64_t expected) {
  for (int64_t slot = 1; slot + 2 < values.labels.size(); ++slot) {
    if (values.has(slot, intake::SlotFact::Live) &&
        values.labels[slot] == values.ids[slot + offset] &&
        values.labels[slot] != values.ids[slot + expected] &&
        values.rowAround(slot).contains(slot - 1) && values.rowAround(slot).contains(slot + 2)) {
      return slot;
    }
  }
  return std::nullopt;
}

void checkShift(Inspection& check) {
  const intake::LabelReading& labels = check.batch().labels;
  for (const Rule* rule : {&rules::doubleShift, &rules::missingShift}) {
    check.canRun(*rule, {check.labels(), check.nextTokens(), check.ids(), check.labelOffset()});
  }
  if (!labels.offset || labels.offset == labels.expected) {
    return;
  }
  const int64_t offset = *labels.offset;
  const bool twice = offset > labels.expected;
  const bool hopeless = labels.isMisshifted();
  const bool certain =
      hopeless || labels.isStated ||
      (twice && (check.batch().fields.ids->isInEncoding || check.isForCausalModel()));

  Finding& finding = check.add(
      twice ? rules::doubleShift : rules::missingShift, labels.origin,
      fmt::format("{} of {}{} are {}, but each should be {}, since {}", grouped(labels.agreeing),
                  counted(labels.voters, "label"), check.stored().chunk ? " in the first rows" : "",
                  placeOfOffset(offset), placeOfOffset(labels.expected), labels.because));
  finding.severity = certain ? Severity::Error : Severity::Warning;
  if (!hopeless && !labels.isStated) {
    const std::string other = offset == 1 ? "shifted" : "unshifted";
    finding.message +=
        fmt::format(". If your loss takes them as they are, give --labels {}", other);
    finding.cure = Cure{"Read them as " + other, &options::labels, other};
  }
  if (hopeless) {
    check.endFor("labels that are shifted once or not at all");
  }
  if (const auto slot = exampleOfOffset(check.values(), offset, labels.expected)) {
    check.illustrate(finding, *slot,
                     fmt::format("expected label {}", check.values().ids[*slot + labels.expected]));
  }
}

}  // namespace

Family shiftFamily() {
  return {Stage::Slots, {{&rules::doubleShift}, {&rules::missingShift}}, checkShift, true};
}

}  // namespace batchscope::packing
