#include "engine/scan/row_listing.h"

#include <tbb/parallel_sort.h>

#include <bit>

#include "engine/dataset/summary.h"

namespace batchscope::scan {
namespace {

constexpr int64_t rowsPerBlock = 64;

RowSums sumsOfRow(const RowProfile& profile, int64_t row) {
  const int64_t length = profile.lengths[row];
  return length < 0 ? RowSums()
                    : RowSums{1, length, profile.trained[row], length, profile.marks[row]};
}

bool isTaken(const RowProfile& profile, const RowQuery& query, int64_t row) {
  const int64_t length = profile.lengths[row];
  return length >= 0 && (query.marks == 0 || (profile.marks[row] & query.marks) != 0) &&
         (!query.lengths || query.lengths->contains(length)) &&
         (!query.shareBin || (length > 0 && dataset::Summary::binOfShare(
                                                profile.trained[row], length) == query.shareBin));
}

uint32_t orderKeyOf(const RowProfile& profile, RowOrder order, int64_t row) {
  switch (order) {
    case RowOrder::Length:
      return profile.lengths[row];
    case RowOrder::Trained:
      return profile.trained[row];
    case RowOrder::Share:
      return static_cast<uint32_t>(int64_t{profile.trained[row]} * INT32_MAX /
                                   std::max(profile.lengths[row], 1));
    case RowOrder::Findings:
      // The rows with the most findings come first.
      return std::countr_zero(uint64_t{0}) - std::popcount(profile.marks[row]);
    case RowOrder::Number:
      break;
  }
  return static_cast<uint32_t>(row);
}

}  // namespace

void RowSums::add(const RowSums& other) {
  rows += other.rows;
  tokens += other.tokens;
  trained += other.trained;
  longest = std::max(longest, other.longest);
  marks |= other.marks;
}

RowOverview::RowOverview(std::shared_ptr<const RowProfile> profile) : profile_(std::move(profile)) {
  for (int64_t count = profile_->count() / rowsPerBlock; count > 0; count /= rowsPerBlock) {
    std::vector<RowSums> level(count);
    for (int64_t index = 0; index < count * rowsPerBlock; ++index) {
      level[index / rowsPerBlock].add(levels_.empty() ? sumsOfRow(*profile_, index)
                                                      : levels_.back()[index]);
    }
    levels_.push_back(std::move(level));
  }
}

RowSums RowOverview::sumsOf(IndexRange rows) const {
  rows = rows.clippedTo({0, profile_->count()});
  RowSums sums;
  for (size_t level = 0; !rows.empty();
       ++level, rows = {rows.begin / rowsPerBlock, rows.end / rowsPerBlock}) {
    const auto take = [&](int64_t index) {
      sums.add(level == 0 ? sumsOfRow(*profile_, index) : levels_[level - 1][index]);
    };
    while (!rows.empty() && rows.begin % rowsPerBlock != 0) {
      take(rows.begin++);
    }
    while (!rows.empty() && rows.end % rowsPerBlock != 0) {
      take(--rows.end);
    }
  }
  return sums;
}

std::vector<int32_t> listRows(const RowProfile& profile, const RowQuery& query) {
  const int64_t count = std::min<int64_t>(profile.count(), INT32_MAX);
  std::vector<int32_t> rows;
  for (int64_t index = 0; index < (query.hits ? std::ssize(*query.hits) : count); ++index) {
    const int64_t row = query.hits ? (*query.hits)[index] - profile.firstRow : index;
    if (row >= 0 && row < count && isTaken(profile, query, row)) {
      rows.push_back(static_cast<int32_t>(row));
    }
  }
  if (query.order == RowOrder::Number && !query.isFalling) {
    return rows;
  }
  std::vector<uint64_t> keys(rows.size());
  std::ranges::transform(rows, keys.begin(), [&](int32_t row) {
    const uint32_t key = orderKeyOf(profile, query.order, row);
    return uint64_t{query.isFalling ? ~key : key} << 32U | static_cast<uint32_t>(row);
  });
  tbb::parallel_sort(keys.begin(), keys.end());
  std::ranges::transform(keys, rows.begin(),
                         [](uint64_t key) { return static_cast<int32_t>(key); });
  return rows;
}

}  // namespace batchscope::scan
