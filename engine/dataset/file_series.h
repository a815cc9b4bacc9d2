#pragma once

#include <map>
#include <optional>
#include <set>

#include "engine/report/finding.h"

namespace batchscope::dataset {

/// Goes by names such as train-00002-of-00004.parquet, which say how many files there should be.
class FileSeries {
 public:
  void add(const std::string& path);

  /// Reports the series that lack some files. It passes over a series of which fewer than `least`
  /// files are present.
  std::optional<Finding> judge(int64_t least) const;

 private:
  /// Each series is known by its paths up to the number, and by its count of files.
  std::map<std::pair<std::string, int64_t>, std::set<int64_t>> numbers_;
};

}  // namespace batchscope::dataset
