#pragma once

#include <optional>
#include <string>

#include "engine/trtllm/spec.h"
#include "engine/trtllm/tree.h"

namespace batchscope::trtllm {

/// Where a model's prompts are, and which ids pad them and end its beams.
struct ModelFacts {
  std::string promptsPath;
  std::optional<int64_t> padId;
  std::optional<int64_t> endId;
  bool idsAreTokenizers = false;
};

/// Returns the path on the disk where the build scripts left the model's tokenizer.json, or an
/// empty text if there is none.
std::string tokenizerPlaceOf(const ResourceTree& tree, const ModelSpec& spec);

/// Returns the facts of a spec's model. Obeys --prompts, --pad-id and --end-id. `fallbacks`, a
/// tokenizer's settings, supply the ids of a model that is not known.
ModelFacts factsOf(const ResourceTree& tree, const ModelSpec& spec, const Settings& settings,
                   const Settings& fallbacks = {});

}  // namespace batchscope::trtllm
