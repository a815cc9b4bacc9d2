#pragma once

#include <algorithm>
#include <vector>

#include "engine/report/finding.h"

namespace batchscope::dataset {

/// Counts the rows that offend a rule, and keeps the first few.
class OffendingRows {
 public:
  /// The rows of one collection must come in rising order. One may come several times.
  void add(int64_t row) {
    if (std::exchange(last_, row) != row && ++count_ <= mostNamed) {
      first_.push_back(row);
    }
  }

  /// Adds a collection of other rows.
  void merge(const OffendingRows& other) {
    count_ += other.count_;
    first_.insert(first_.end(), other.first_.begin(), other.first_.end());
    std::ranges::sort(first_);
    first_.resize(std::min(count_, mostNamed));
  }

  bool empty() const { return count_ == 0; }

  int64_t count() const { return count_; }

  int64_t first() const { return first_.front(); }

  /// Gives a finding these rows, and names the further ones in its message.
  void tell(Finding& finding) const;

 private:
  static constexpr int64_t mostNamed = 10;

  int64_t count_ = 0;
  int64_t last_ = -1;
  std::vector<int64_t> first_;
};

}  // namespace batchscope::dataset
