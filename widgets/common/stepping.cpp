#include "widgets/common/stepping.h"

#include <algorithm>

namespace batchscope::widgets {
namespace {

/// A step forward from a range of several elements also finds an index at the range's start.
template <class Next>
std::optional<int64_t> stepRound(IndexRange from, int direction, const Next& next) {
  const int64_t start = from.size() > 1 && direction > 0 ? from.begin - 1 : from.begin;
  const std::optional<int64_t> found = from.empty() ? std::nullopt : next(start);
  return found ? found : next(direction > 0 ? -1 : INT64_MAX);
}

}  // namespace

std::optional<int64_t> nextIndex(std::span<const int64_t> indices, IndexRange from, int direction) {
  return stepRound(from, direction,
                   [&](int64_t start) { return nextAmong(indices, start, direction); });
}

std::optional<int64_t> nextOffender(const std::vector<Finding>& findings, IndexRange from,
                                    int direction) {
  return stepRound(from, direction, [&](int64_t start) {
    std::optional<int64_t> nearest;
    for (const Finding& finding : findings) {
      const std::optional<int64_t> token = nextAmong(finding.offenders, start, direction);
      if (token && (!nearest || *token * direction < *nearest * direction)) {
        nearest = token;
      }
    }
    return nearest;
  });
}

std::optional<int64_t> nextAmong(std::span<const int64_t> indices, int64_t from, int direction) {
  if (direction > 0) {
    const auto next = std::ranges::upper_bound(indices, from);
    return next == indices.end() ? std::nullopt : std::optional(*next);
  }
  const auto next = std::ranges::lower_bound(indices, from);
  return next == indices.begin() ? std::nullopt : std::optional(*(next - 1));
}

}  // namespace batchscope::widgets
