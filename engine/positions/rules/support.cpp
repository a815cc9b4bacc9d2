// The rule on a batch whose position ids cannot be computed at all.

#include "engine/positions/rules/families.h"
#include "engine/report/collector.h"

namespace batchscope::positions {

namespace rules {

constexpr Rule unsupported{
    .id = "positions.unsupported",
    .when =
        "The model cannot be guessed or is not supported, a video holds audio, or a tensor has no "
        "usable form. Only a note for audio, for a model that is not supported, and for an "
        "unknown one without grids or without position ids.",
    .why = "The position ids of this batch were not checked.",
    .advice =
        "Dump the processor's output as it is, and name an unknown model with --model or --config.",
};

}  // namespace rules

Verdicts verdictsOnUnsupported(std::string_view reason, Severity severity) {
  Collector collector;
  collector
      .add(rules::unsupported, {},
           (reason.starts_with("has ") ? "the batch " : "") +
               std::string(reason.substr(0, reason.size() - 1)))
      .severity = severity;
  for (const Family& family : families()) {
    collector.skipRemaining(family.rules, "a batch whose position ids can be computed");
  }
  return collector.finish();
}

Family supportFamily() {
  return {Stage::Support, {&rules::unsupported}};
}

}  // namespace batchscope::positions
