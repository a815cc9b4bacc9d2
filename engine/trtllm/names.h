#pragma once

// The names that TensorRT-LLM's tests make of a spec, and the way back.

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

/// "tokens", "context_logits"
std::string_view keyOf(Content content);

/// "fp16_plugin_packed_paged"
std::string modelPathOf(const ModelSpec& spec);

/// "tp1-pp1-cp1-gpu"
std::string parallelDirOf(const ModelSpec& spec);

/// "output_tokens_fp16_plugin_packed_paged_tp1_pp1_cp1.npy"
std::string resultsFileOf(const ModelSpec& spec);

/// "sampling", "beam_search_2"
std::string resultsFolderOf(int64_t beam);

/// The name or path of a sidecar, from that of its results.
std::string sidecarOf(std::string_view results, Content content);

/// The way back, for a name that has been decoded.
std::string tokensFileOf(std::string_view sidecar, Content content);

/// Below the resources folder.
std::string enginePathOf(const ModelSpec& spec);
std::string resultsPathOf(const ModelSpec& spec);

/// The words of the results' name that the engine's does not settle, such as "long out128".
std::string ownWordsOfResults(const ModelSpec& spec);

/// "sampling", "beam 2"
std::string beamWidthText(int64_t beam);

/// Nothing for names that no spec has. What they cannot carry keeps its default. Names from before
/// context parallelism read as cp 1.
std::optional<ModelSpec> decodeEngineName(std::string_view modelPath, std::string_view parallelDir);

struct ResultsName {
  ModelSpec spec;
  Content content = Content::Tokens;
};

std::optional<ResultsName> decodeResultsName(std::string_view fileName);

/// Nothing for a folder that holds no results. It may be 0, which no spec has.
std::optional<int64_t> beamOfFolder(std::string_view folder);

}  // namespace batchscope::trtllm
