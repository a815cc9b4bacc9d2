#pragma once

// The options on TensorRT-LLM's test resources.

#include "engine/core/options.h"

namespace batchscope::trtllm {

namespace detail {

using options::detail::words;

inline constexpr auto dtypes =
    words("fp32", "fp16", "bf16", "fp8", "fp4", "int4", "int8", "uint8", "int32", "int64", "bool");
inline constexpr auto kvCaches = words("continuous", "paged", "disabled");
inline constexpr auto decodings =
    words("none", "draft-tokens", "medusa", "lookahead", "explicit-draft-tokens", "eagle");

constexpr Option switchOption(std::string_view name, std::string_view label,
                              std::string_view help) {
  return {.name = name, .type = OptionType::Switch, .label = label, .help = help};
}

/// Declares an option for a count. `least` must be 0 or 1, and is also its default.
constexpr Option countOption(std::string_view name, std::string_view label, std::string_view help,
                             int64_t least) {
  return {.name = name,
          .type = OptionType::Integer,
          .label = label,
          .help = help,
          .defaultValue = least == 0 ? "0" : "1",
          .least = least,
          .most = options::largestSize};
}

}  // namespace detail

inline constexpr std::string_view usualInputFile = "input_tokens.npy";
inline constexpr std::string_view longInputFile = "input_tokens_long.npy";

inline constexpr Option modelOption{
    .name = "model",
    .label = "Model",
    .help = "The model's folder under models/rt_engine and data",
    .valueName = "NAME",
    .defaultValue = "gpt2",
};

inline constexpr Option inputFileOption{
    .name = "input-file",
    .label = "Input file",
    .help = "The prompts file under data; input_tokens_long.npy adds long to the results' name",
    .valueName = "NAME",
    .defaultValue = usualInputFile,
};

inline constexpr Option dtypeOption{
    .name = "dtype",
    .type = OptionType::Choice,
    .label = "Data type",
    .help = "The engine's data type",
    .valueName = "TYPE",
    .defaultValue = "fp16",
    .choices = detail::dtypes,
};

inline constexpr Option kvCacheOption{
    .name = "kv-cache",
    .type = OptionType::Choice,
    .label = "KV cache",
    .help = "The kind of KV cache",
    .valueName = "KIND",
    .defaultValue = "continuous",
    .choices = detail::kvCaches,
};

inline constexpr Option specDecodingOption{
    .name = "spec-decoding",
    .type = OptionType::Choice,
    .label = "Speculation",
    .help = "The mode of speculative decoding",
    .valueName = "MODE",
    .defaultValue = "none",
    .choices = detail::decodings,
};

inline constexpr Option baseOption =
    detail::switchOption("base", "Base", "Short for --gpt-plugin --packed --kv-cache paged");
inline constexpr Option gptPluginOption =
    detail::switchOption("gpt-plugin", "GPT plugin", "The engine uses the GPT attention plugin");
inline constexpr Option mambaPluginOption =
    detail::switchOption("mamba-plugin", "Mamba plugin", "The engine uses the Mamba conv1d plugin");
inline constexpr Option packedOption = detail::switchOption(
    "packed", "Packed input", "The prompts lie end to end (remove_input_padding)");
inline constexpr Option loraOption =
    detail::switchOption("lora", "LoRA", "The engine uses the LoRA plugin");
inline constexpr Option smoothQuantOption =
    detail::switchOption("smooth-quant", "SmoothQuant", "The engine is quantised with SmoothQuant");
inline constexpr Option multipleProfilesOption = detail::switchOption(
    "multiple-profiles", "Multi-profile", "The engine has several optimisation profiles");
inline constexpr Option gatherLogitsOption =
    detail::switchOption("gather-logits", "Gather logits", "The engine returns its logits");
inline constexpr Option fmhaFp32AccOption = detail::switchOption(
    "fmha-fp32-acc", "FMHA in fp32", "The results were made with attention summed in float32");

inline constexpr Option beamOption =
    detail::countOption("beam", "Beam width", "The beam width; 1 is sampling", 1);
inline constexpr Option maxInputLenOption = detail::countOption(
    "max-input-len", "Max input", "The engine's longest input, if its name gives one", 0);
inline constexpr Option maxOutputLenOption = detail::countOption(
    "max-output-len", "Max output", "The tokens generated, if the results' name gives them", 0);
inline constexpr Option tpOption =
    detail::countOption("tp", "Tensor parallel", "The tensor-parallel size", 1);
inline constexpr Option ppOption =
    detail::countOption("pp", "Pipeline parallel", "The pipeline-parallel size", 1);
inline constexpr Option cpOption =
    detail::countOption("cp", "Context parallel", "The context-parallel size", 1);

inline constexpr Option promptsOption{
    .name = "prompts",
    .label = "Prompts file",
    .help = "Take the prompts from this file, in the place of the model's",
    .valueName = "FILE",
    .unsetLabel = "model's",
};

inline constexpr Option resultsOption{
    .name = "results",
    .label = "Results file",
    .help = "Take the results from this file, in the place of the spec's",
    .valueName = "FILE",
    .unsetLabel = "spec's",
};

inline constexpr Option padIdOption{
    .name = "pad-id",
    .type = OptionType::Integer,
    .label = "Pad id",
    .help = "The id that pads the prompts, in the place of the model's",
    .unsetLabel = "model's",
};

inline constexpr Option endIdOption{
    .name = "end-id",
    .type = OptionType::Integer,
    .label = "End id",
    .help = "The id that ends a beam, if it is not the pad id",
    .unsetLabel = "pad id",
};

/// Returns the options of a spec. If any is given, the command resolves that spec and does not
/// scan.
inline OptionList specOptions() {
  return {&modelOption,        &baseOption,        &beamOption,        &dtypeOption,
          &gptPluginOption,    &mambaPluginOption, &packedOption,      &kvCacheOption,
          &specDecodingOption, &loraOption,        &smoothQuantOption, &multipleProfilesOption,
          &gatherLogitsOption, &fmhaFp32AccOption, &inputFileOption,   &maxInputLenOption,
          &maxOutputLenOption, &tpOption,          &ppOption,          &cpOption};
}

inline OptionList overridingOptions() {
  return {&padIdOption, &endIdOption, &promptsOption, &resultsOption};
}

}  // namespace batchscope::trtllm
