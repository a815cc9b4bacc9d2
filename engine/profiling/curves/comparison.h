#pragma once

// Two versions, or two devices, curve by curve.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

struct CurvePair {
  int64_t other = 0;  ///< the curve's counterpart in the other table

  /// The counterpart's time over the curve's own, at those of its points that both ranges hold.
  std::vector<double> xs;
  std::vector<double> ratios;
  double leastRatio = 0;
  double medianRatio = 0;
  double mostRatio = 0;
};

struct TablePair {
  const Table* other = nullptr;  ///< null if there is no counterpart
  /// Keys that only one has, or that have no value in common, as a device's name. Curves are paired
  /// without them.
  std::vector<std::string> differences;
  std::vector<std::optional<CurvePair>> curves;
  /// Curves that stay unpaired, since the other keys do not single out one on each side.
  int64_t ambiguous = 0;
};

struct Comparison {
  std::shared_ptr<const Profile> other;
  std::vector<TablePair> tables;  ///< one for each table of the first profile
};

/// Tables pair by name, or as the only ones of their files, and curves pair by key. Between its
/// points a counterpart is interpolated by `auto`.
Comparison compareProfiles(const Context& context, const Profile& profile,
                           std::shared_ptr<const Profile> other);

}  // namespace batchscope::profiling
