#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <vector>

namespace batchscope::formats {

/// What has been learnt of a file that has no index: where some rows begin, and how many there are.
/// A second reading, or a look at one row, need then not start from the top.
class Bookmarks {
 public:
  struct Mark {
    int64_t row = 0;
    int64_t byte = 0;
    int64_t line = 1;
  };

  void add(Mark mark) {
    constexpr int64_t bytesBetweenMarks = int64_t{4} << 20U;
    const std::scoped_lock lock(mutex_);
    if (mark.byte >= marks_.rbegin()->second.byte + bytesBetweenMarks) {
      marks_.emplace(mark.row, mark);
    }
  }

  Mark before(int64_t row) const {
    const std::scoped_lock lock(mutex_);
    return std::prev(marks_.upper_bound(row))->second;
  }

  std::vector<int64_t> rows() const {
    const std::scoped_lock lock(mutex_);
    const auto keys = std::views::keys(marks_);
    return {keys.begin(), keys.end()};
  }

  void setRowCount(int64_t rows) {
    const std::scoped_lock lock(mutex_);
    rowCount_ = rows;
  }

  std::optional<int64_t> rowCount() const {
    const std::scoped_lock lock(mutex_);
    return rowCount_;
  }

 private:
  mutable std::mutex mutex_;
  std::map<int64_t, Mark> marks_{{0, Mark()}};
  std::optional<int64_t> rowCount_;
};

}  // namespace batchscope::formats
