#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/trtllm/rules/sidecars.h"

namespace batchscope::trtllm {

struct ResolvedPath {
  std::string_view key;  ///< It is the path's key in the JSON, such as "engine" or "log_probs".
  std::string path;
  bool exists = false;
  bool isNeeded = false;  ///< It is set if a test of this spec fails without the path.
};

/// Where one spec leads, and what is there.
struct Resolution {
  ModelSpec spec;
  ModelFacts facts;
  std::vector<ResolvedPath> paths;
  /// It is null unless the prompts can be drawn. Even then they may not be usable.
  SharedPrompts prompts;
  std::shared_ptr<const Results> results;  ///< It is null unless the results are usable.
  LogProbs logProbs;
  LogProbs cumLogProbs;
  Verdicts verdicts;

  const ResolvedPath& pathOf(std::string_view key) const;

  bool hasUsablePrompts() const { return prompts && prompts->isUsable; }

  /// Returns a text such as "8 prompts · 2 beams each · up to 8 new tokens".
  std::string headline() const;

  /// These say why the prompts or the beams are not usable, in words that follow "since". They
  /// return an empty text if they are usable.
  std::string whyNoPrompts() const;
  std::string whyNoBeams() const;
};

/// Throws Error if writing to `output` would replace one of the resolution's files.
void requireOtherFile(const std::string& output, const ResourceTree& tree,
                      const Resolution& resolution);

/// Checks the paths of that spec alone. `settings` may override its files and ids, and
/// `fallbacks` are a tokenizer's settings.
Resolution resolveSpec(const Context& context, const ResourceTree& tree, const ModelSpec& spec,
                       const Settings& settings, const Settings& fallbacks = {});

}  // namespace batchscope::trtllm
