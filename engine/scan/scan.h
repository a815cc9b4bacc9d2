#pragma once

// Checks a whole dataset, a chunk at a time.

#include "engine/report/report.h"
#include "engine/scan/feed.h"
#include "engine/scan/split_tally.h"

namespace batchscope::scan {

/// What the check of one split has found so far.
struct SplitScan {
  SharedSplit split;
  Settled settled;  ///< A row that is opened by itself is read by this.
  BatchReport report;
  std::shared_ptr<const RowProfile> profile;  ///< It is null unless someone watches.
};

struct DatasetScan {
  std::string source;
  std::vector<SplitScan> splits;  ///< While it runs, it has those that have been begun.

  CheckReport report() const;
};

struct ScanOptions {
  Pace pace;
  std::optional<IndexRange> rows;  ///< They take the place of --rows.
  /// If it is given, each row gets a profile, and it is called with the results so far, a few times
  /// in a second and on any thread.
  std::function<void(DatasetScan)> watch;
};

/// Checks each split by the conventions of its own first rows. Throws Error, naming a file, for
/// one that is damaged.
DatasetScan scanDataset(const Dataset& dataset, const ScanOptions& options, Progress& progress);

}  // namespace batchscope::scan
