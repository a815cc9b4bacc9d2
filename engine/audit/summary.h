#pragma once

#include <vector>

#include "engine/audit/record.h"
#include "engine/core/settings.h"
#include "engine/dataset/file_policies.h"
#include "engine/dataset/file_series.h"
#include "engine/run/history.h"

namespace batchscope::audit {

/// Adds up the records of a run, and then judges it as a whole. An audit, a merge and the window
/// all use it, and it goes by the records alone, so they come to the same findings.
class Summary {
 public:
  /// The names of all files share a folder of this length.
  explicit Summary(size_t folderLength = 0) : folderLength_(folderLength) {}

  /// Findings across steps name the records by the order in which they were added.
  void add(const Record& record);

  const Tally& tally() const { return tally_; }

  /// Gives the tally the findings across files, and returns those across steps. Unless `isWhole`,
  /// the records are only some steps of a run, and those are not compared. Obeys --ignore.
  std::vector<run::FindingOnSteps> finish(const Settings& settings, bool isWhole);

 private:
  std::string_view shortNameOf(std::string_view file) const {
    return file.substr(std::min(folderLength_, file.size()));
  }

  Finding findingOf(const RuleTally& rule) const;

  size_t folderLength_;
  Tally tally_;
  run::History history_;
  dataset::FilePolicies policies_;
  dataset::FileSeries series_;
};

}  // namespace batchscope::audit
