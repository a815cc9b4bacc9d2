#pragma once

// Finds the samples that a dataset holds more than once, by their digests.

#include <functional>
#include <map>
#include <optional>

#include "engine/dataset/offending_rows.h"

namespace batchscope::dataset {

/// The digests of the samples of some neighbouring rows. A sample that is not compared has 0.
struct DigestRun {
  std::vector<uint64_t> digests;
  /// Each sample is in this row of the run. It is empty if each row is one sample.
  std::vector<int32_t> rows;
};

/// The samples of one split. It keeps 16 bytes for each.
class SampleIndex {
 public:
  using Visit = std::function<void(int64_t row)>;

  /// Runs may come in any order, but all before the first search.
  void add(int64_t firstRow, DigestRun run) { runs_.emplace(firstRow, std::move(run)); }

  /// Reports the samples that repeat an earlier one, and visits their rows.
  std::optional<Finding> findDuplicates(const Visit& visit);

  /// Reports the samples that another split has too, and visits their rows.
  std::optional<Finding> findShared(SampleIndex& other, const std::string& otherName,
                                    const Visit& visit);

 private:
  template <class Use>
  void forEachSample(const Use& use) const;

  const std::vector<uint64_t>& sorted();
  int64_t firstRowWith(uint64_t digest) const;

  std::map<int64_t, DigestRun> runs_;
  std::vector<uint64_t> sorted_;
};

}  // namespace batchscope::dataset
