#include "engine/trtllm/models.h"

#include <fmt/core.h>

#include "engine/trtllm/names.h"

namespace batchscope::trtllm {
namespace {

struct KnownModel {
  std::string promptsFile;
  int64_t padId = 0;
};

std::optional<KnownModel> knownModelOf(const ModelSpec& spec) {
  if (spec.model == "gpt2" || spec.model == "gpt-j-6b") {
    return KnownModel{spec.inputFile, 50256};
  }
  if (spec.model == "Llama-3.2-1B") {
    return KnownModel{"input_tokens_llama.npy", 128001};
  }
  if (spec.model.starts_with("vicuna")) {
    return KnownModel{"input_vicuna.npy", 2};
  }
  return std::nullopt;
}

}  // namespace

std::string tokenizerPlaceOf(const ResourceTree& tree, const ModelSpec& spec) {
  const std::string path =
      joinedPath(tree.resourcesFolder(), fmt::format("models/{}/tokenizer.json", spec.model));
  return tree.kindOf(path) == ResourceTree::Kind::File ? tree.placeOnDisk(path) : "";
}

ModelFacts factsOf(const ResourceTree& tree, const ModelSpec& spec, const Settings& settings,
                   const Settings& fallbacks) {
  const std::string data = joinedPath(tree.resourcesFolder(), dataFolder);
  const std::optional<KnownModel> known = knownModelOf(spec);
  ModelFacts facts{.padId = settings.integerIfAny(padIdOption),
                   .endId = settings.integerIfAny(endIdOption)};

  if (settings.has(promptsOption)) {
    facts.promptsPath = tree.pathOfOwnFile(settings.text(promptsOption));
  } else if (known) {
    facts.promptsPath = joinedPath(data, known->promptsFile);
  } else {
    const std::string own = joinedPath(data, fmt::format("input_tokens_{}.npy", spec.model));
    facts.promptsPath = tree.has(own) ? own : joinedPath(data, spec.inputFile);
  }

  if (!facts.padId && known) {
    facts.padId = known->padId;
  } else if (!facts.padId) {
    const std::optional<int64_t> eos = fallbacks.integerIfAny(options::eosId);
    facts.padId = fallbacks.has(options::padId) ? fallbacks.integerIfAny(options::padId) : eos;
    facts.endId = facts.endId ? facts.endId : eos;
    facts.idsAreTokenizers = facts.padId.has_value();
  }
  facts.endId = facts.endId ? facts.endId : facts.padId;
  return facts;
}

}  // namespace batchscope::trtllm
