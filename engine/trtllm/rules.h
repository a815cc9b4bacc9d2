#pragma once

// The rules on TensorRT-LLM's test resources. A finding's tensor is a path, and its offenders are
// flat indices into that file.

#include <vector>

#include "engine/core/finding.h"

namespace batchscope::trtllm::rules {

inline constexpr Rule missingFile{
    .id = "trtllm.missing-file",
    .when =
        "A spec's prompts, engine, results or LoRA weights are absent, or the prompts that a "
        "results file needs.",
    .why = "The test stops as it starts, often with a message that names no file.",
    .advice =
        "Run the model's build and generate scripts under cpp/tests/resources/scripts, or correct "
        "the spec.",
};

inline constexpr Rule unreadable{
    .id = "trtllm.unreadable",
    .severity = Severity::Error,
    .when =
        "A prompts, results, sidecar or config file, or a folder, cannot be read; or the prompts "
        "are not 2-D.",
    .why = "Every test that needs it fails before it has run the engine.",
    .advice = "Mend the cause that the message names, or make the file again.",
};

inline constexpr Rule dtype{
    .id = "trtllm.dtype",
    .severity = Severity::Error,
    .when = "Prompts or results are not int32.",
    .why = "The tests read them as 32-bit ids, and refuse or misread any other type.",
    .advice = "Save them with astype(numpy.int32).",
};

inline constexpr Rule inputPadding{
    .id = "trtllm.input-padding",
    .severity = Severity::Error,
    .when = "A prompt has another id after its first pad id, or is all padding.",
    .why =
        "The C++ tests stop at the first pad id and the Python scripts drop every one, so the two "
        "run different prompts.",
    .advice = "Pad on the right only, and check the pad id.",
};

inline constexpr Rule resultsRows{
    .id = "trtllm.results-rows",
    .severity = Severity::Error,
    .when =
        "Results are not 2-D, have not one row for each beam of each prompt, or are narrower than "
        "the longest prompt.",
    .why =
        "They were made from other prompts or with another beam width, so no row can be compared.",
    .advice = "Generate them again from this prompts file, with this beam width.",
};

inline constexpr Rule resultsPrompt{
    .id = "trtllm.results-prompt",
    .severity = Severity::Error,
    .when = "A row of the results does not start with its prompt.",
    .why = "The results are stale or out of order, so a correct engine fails the comparison.",
    .advice = "Generate them again from this prompts file.",
};

inline constexpr Rule resultsTail{
    .id = "trtllm.results-tail",
    .when = "After a beam's tokens there is an id that is neither the end id nor the pad id.",
    .why =
        "The tests take a beam to start straight after its prompt and to stop at the end id, so "
        "they compare other tokens than these.",
    .advice =
        "Check the end id, and that the writer leaves no padding between a prompt and its beam.",
};

inline constexpr Rule resultsShort{
    .id = "trtllm.results-short",
    .when = "The name of the results says out<N>, and they have room for fewer than N new tokens.",
    .why = "A test that generates N tokens has nothing to compare the last ones with.",
    .advice = "Generate them again with that output length.",
};

inline constexpr Rule sidecarShape{
    .id = "trtllm.sidecar-shape",
    .severity = Severity::Error,
    .when = "Under sampling, the shape of logits or log probabilities does not fit the prompts.",
    .why = "The tests index them by prompt and by token, and so compare the wrong values.",
    .advice =
        "Generate them again together with the results. Context logits have no rows for padding.",
};

inline constexpr Rule engineIncomplete{
    .id = "trtllm.engine-incomplete",
    .severity = Severity::Error,
    .when = "An engine's folder lacks config.json, or the file of one of its ranks.",
    .why = "The rank that finds no file stops, and the others may wait for it for ever.",
    .advice = "Delete the folder and build the engine again.",
};

inline constexpr Rule engineConfig{
    .id = "trtllm.engine-config",
    .severity = Severity::Error,
    .when = "An engine's config.json contradicts the name of its folder.",
    .why = "The test runs another engine than it means to, against results made for the name.",
    .advice = "Delete the folder and build the engine again, or move it to the name that fits.",
};

inline constexpr Rule nameUnknown{
    .id = "trtllm.name-unknown",
    .severity = Severity::Info,
    .when = "No model spec gives this name to an engine or a results file.",
    .why = "No test finds it, and it is not checked. It may be left from an older version.",
    .advice = "Rename it, or delete it.",
};

inline constexpr Rule unknownModel{
    .id = "trtllm.unknown-model",
    .severity = Severity::Info,
    .when = "There are results of a model whose pad id is not known.",
    .why = "Without it the prompts have no lengths, so the results cannot be held against them.",
    .advice = "Give --pad-id, and --end-id if that differs.",
};

inline std::vector<const Rule*> all() {
  return {&missingFile,   &unreadable,  &dtype,        &inputPadding, &resultsRows,
          &resultsPrompt, &resultsTail, &resultsShort, &sidecarShape, &engineIncomplete,
          &engineConfig,  &nameUnknown, &unknownModel};
}

}  // namespace batchscope::trtllm::rules
