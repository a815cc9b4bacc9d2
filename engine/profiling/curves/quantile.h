#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace batchscope::profiling {

/// Returns a quantile, read linearly between neighbours. It reorders `values`, which must not be
/// empty.
inline double quantileOf(std::vector<double>& values, double share) {
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<int64_t>(position);
  std::ranges::nth_element(values, below);
  const double fraction = position - std::floor(position);
  return fraction == 0 || std::isinf(*below)
             ? *below
             : *below + fraction * (*std::min_element(below + 1, values.end()) - *below);
}

}  // namespace batchscope::profiling
