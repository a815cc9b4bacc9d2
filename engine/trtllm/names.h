#pragma once

// The names that TensorRT-LLM's tests make of a spec, and their decoding into a spec.

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "engine/trtllm/spec.h"

namespace batchscope::trtllm {

inline constexpr std::string_view dataFolder = "data";
inline constexpr std::string_view enginesFolder = "models/rt_engine";

/// What a file among the results holds. All but the tokens are sidecars.
enum class Content : uint8_t { Tokens, ContextLogits, GenerationLogits, LogProbs, CumLogProbs };

inline constexpr std::array sidecars{Content::ContextLogits, Content::GenerationLogits,
                                     Content::LogProbs, Content::CumLogProbs};

/// Returns a key such as "tokens" or "context_logits".
std::string_view keyOf(Content content);

/// Returns a name such as "fp16_plugin_packed_paged".
std::string modelPathOf(const ModelSpec& spec);

/// Returns a name such as "tp1-pp1-cp1-gpu".
std::string parallelDirOf(const ModelSpec& spec);

/// Returns a name such as "output_tokens_fp16_plugin_packed_paged_tp1_pp1_cp1.npy".
std::string resultsFileOf(const ModelSpec& spec);

/// Returns a name such as "sampling" or "beam_search_2".
std::string resultsFolderOf(int64_t beam);

/// Returns the name or path of a sidecar, given that of its results.
std::string sidecarOf(std::string_view results, Content content);

/// Undoes sidecarOf. The name must have been decoded as one with that content.
std::string tokensFileOf(std::string_view sidecar, Content content);

/// These two return paths relative to the resources folder.
std::string enginePathOf(const ModelSpec& spec);
std::string resultsPathOf(const ModelSpec& spec);

/// Returns the words of the results' name that the engine's name does not settle, such as "long
/// out128".
std::string ownWordsOfResults(const ModelSpec& spec);

/// Returns a text such as "sampling" or "beam 2".
std::string beamWidthText(int64_t beam);

/// Returns the spec that has these names, or nothing if none has. The fields that the names cannot
/// carry keep their defaults. Names from before context parallelism read as cp 1.
std::optional<ModelSpec> decodeEngineName(std::string_view modelPath, std::string_view parallelDir);

struct ResultsName {
  ModelSpec spec;
  Content content = Content::Tokens;
};

std::optional<ResultsName> decodeResultsName(std::string_view fileName);

/// Returns the beam width that a folder's name gives, or nothing if it is no folder of results. The
/// width is 0 if the name has a number that no spec can have.
std::optional<int64_t> beamOfFolder(std::string_view folder);

}  // namespace batchscope::trtllm
