// The rules on files of any kind. A scan, a spec and every reader report under them.

#include "engine/trtllm/rules/families.h"

namespace batchscope::trtllm {

namespace rules {

constexpr Rule missingFile{
    .id = "trtllm.missing-file",
    .when =
        "A spec's prompts, engine, results or LoRA weights are absent, or the prompts that a "
        "results file needs.",
    .why = "The test stops as it starts, often with a message that names no file.",
    .advice =
        "Run the model's build and generate scripts under cpp/tests/resources/scripts, or correct "
        "the spec.",
};

constexpr Rule unreadable{
    .id = "trtllm.unreadable",
    .severity = Severity::Error,
    .when =
        "A prompts, results, sidecar or config file, or a folder, cannot be read; or the prompts "
        "are not 2-D.",
    .why = "Every test that needs it fails before it has run the engine.",
    .advice = "Mend the cause that the message names, or make the file again.",
};

constexpr Rule nameUnknown{
    .id = "trtllm.name-unknown",
    .severity = Severity::Info,
    .when = "No model spec gives this name to an engine or a results file.",
    .why = "No test finds it, and it is not checked. It may be left from an older version.",
    .advice = "Rename it, or delete it.",
};

}  // namespace rules

RuleList fileRules() {
  return {&rules::missingFile, &rules::unreadable, &rules::nameUnknown};
}

}  // namespace batchscope::trtllm
