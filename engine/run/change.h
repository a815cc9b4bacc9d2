#pragma once

#include <optional>
#include <span>

namespace batchscope::run {

/// The point from which on some values lie at another level.
struct Change {
  size_t at = 0;
  double before = 0;  ///< This is their mean before that point.
  double after = 0;
};

/// Returns the largest change, if it is at least `leastSize`, stands well out of the noise, and
/// lasts to the end. It needs at least three values on either side.
std::optional<Change> findLastingChange(std::span<const double> values, double leastSize);

}  // namespace batchscope::run
