#pragma once

#include <optional>
#include <string>

#include "engine/trtllm/spec.h"
#include "engine/trtllm/tree.h"

namespace batchscope::trtllm {

/// Where a model's prompts are, and how they and its beams are filled up.
struct ModelFacts {
  std::string promptsPath;
  std::optional<int64_t> padId;
  std::optional<int64_t> endId;
  bool idsAreTokenizers = false;
};

/// Where the build scripts left the model's tokenizer.json on the disk. Empty if there is none.
std::string tokenizerPlaceOf(const ResourceTree& tree, const ModelSpec& spec);

/// Obeys --prompts, --pad-id and --end-id. `fallbacks`, a tokenizer's settings, supply the ids of a
/// model that is not known.
ModelFacts factsOf(const ResourceTree& tree, const ModelSpec& spec, const Settings& settings,
                   const Settings& fallbacks = {});

}  // namespace batchscope::trtllm
