#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/core/progress.h"
#include "engine/report/coverage.h"
#include "engine/trtllm/names.h"
#include "engine/trtllm/tree.h"

namespace batchscope::trtllm {

struct EngineEntry {
  std::string path;
  ModelSpec spec;
};

struct ResultsEntry {
  std::string path;
  ModelSpec spec;  ///< Its model and its beam width come from the file's folders.
  Content content = Content::Tokens;
};

struct UnlistedFolder {
  std::string path;
  std::string reason;
};

/// What the names in a tree say. Each list is sorted by path.
struct Inventory {
  std::vector<EngineEntry> engines;
  std::vector<ResultsEntry> results;
  std::vector<std::string> unknown;
  std::vector<UnlistedFolder> unlisted;

  /// Returns the names of the models, sorted and each only once.
  std::vector<std::string> models() const;

  /// Returns a text such as "2 models · 3 engines · 12 results files".
  std::string headline() const;

  /// Returns what a scan of these entries judges.
  Coverage coverage() const;
};

/// Lists a tree's engines and results, and opens no file. Every entry lies at a fixed depth, so
/// links cannot lead it round in circles.
Inventory takeInventory(const ResourceTree& tree, Progress& progress,
                        const std::optional<std::string>& onlyModel = std::nullopt);

}  // namespace batchscope::trtllm
