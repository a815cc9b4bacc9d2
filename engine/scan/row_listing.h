#pragma once

// Chooses, orders and sums up the rows of a profile, for views of millions of them. Rows are
// counted within the profile here.

#include "engine/scan/row_profile.h"

namespace batchscope::scan {

/// What some neighbouring rows add up to. Rows that have not been read do not count.
struct RowSums {
  int64_t rows = 0;
  int64_t tokens = 0;
  int64_t trained = 0;
  int64_t longest = 0;
  uint64_t marks = 0;

  void add(const RowSums& other);
};

/// Sums up any range of rows in a time that hardly depends on its size.
class RowOverview {
 public:
  explicit RowOverview(std::shared_ptr<const RowProfile> profile);

  RowSums sumsOf(IndexRange rows) const;

 private:
  std::shared_ptr<const RowProfile> profile_;
  std::vector<std::vector<RowSums>> levels_;  ///< Each sums up blocks of the one before it.
};

enum class RowOrder : uint8_t { Number, Length, Trained, Share, Findings };

struct RowQuery {
  uint64_t marks = 0;  ///< Unless it is 0, a row must have one of these.
  std::optional<IndexRange> lengths;
  std::optional<int64_t> shareBin;  ///< See dataset::Summary.
  std::shared_ptr<const std::vector<int64_t>>
      hits;  ///< Unless it is null, a row must be one of these rows of the split.
  RowOrder order = RowOrder::Number;
  bool isFalling = false;

  bool operator==(const RowQuery&) const = default;
};

/// Returns the rows that a query takes. Those that tie keep their order.
std::vector<int32_t> listRows(const RowProfile& profile, const RowQuery& query);

}  // namespace batchscope::scan
