#pragma once

#include <memory>
#include <vector>

#include "engine/core/index_range.h"
#include "engine/report/finding.h"

namespace batchscope::scan {

/// What is known of each row, for the window. A row that has not been read has a length of -1.
struct RowProfile {
  int64_t firstRow = 0;
  std::vector<int32_t> lengths;
  std::vector<int32_t> trained;
  std::vector<uint64_t> marks;  ///< Each row has a bit for each finding that it offends.
  std::vector<FindingKey> keyOfBit;
  /// These are the lengths of all samples in their order, once all have been read.
  HostArray<int64_t> sampleLengths;

  int64_t count() const { return std::ssize(lengths); }

  /// Returns the bit of a finding, or 0 if no row has it.
  uint64_t bitOf(const FindingKey& key) const;
  void mark(const FindingKey& key, int64_t row);
};

}  // namespace batchscope::scan
