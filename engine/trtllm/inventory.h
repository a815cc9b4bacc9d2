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
  ModelSpec spec;  ///< with the model and the beam width of its folders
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

  /// Sorted, and each once.
  std::vector<std::string> models() const;

  /// "3 engines · 12 results files · 2 models"
  std::string headline() const;

  /// Returns what a scan of these entries judges.
  Coverage coverage() const;
};

/// It opens no file. Every entry lies at a fixed depth, so links cannot lead it round in circles.
Inventory takeInventory(const ResourceTree& tree, Progress& progress,
                        const std::optional<std::string>& onlyModel = std::nullopt);

}  // namespace batchscope::trtllm
