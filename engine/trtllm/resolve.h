#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/trtllm/rules/sidecars.h"

namespace batchscope::trtllm {

struct ResolvedPath {
  std::string_view key;  ///< as in the JSON: "engine", "log_probs"
  std::string path;
  bool exists = false;
  bool isNeeded = false;  ///< a test of this spec fails without it
};

/// Where one spec leads, and what is there.
struct Resolution {
  ModelSpec spec;
  ModelFacts facts;
  std::vector<ResolvedPath> paths;
  SharedPrompts prompts;                   ///< null unless they can be drawn; see isUsable
  std::shared_ptr<const Results> results;  ///< null unless they are usable
  LogProbs logProbs;
  LogProbs cumLogProbs;
  Verdicts verdicts;

  const ResolvedPath& pathOf(std::string_view key) const;

  bool hasUsablePrompts() const { return prompts && prompts->isUsable; }

  /// "8 prompts · 2 beams · up to 8 new tokens"
  std::string headline() const;

  /// Each completes a sentence, and is empty if they are usable.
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
