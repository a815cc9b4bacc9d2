#pragma once

#include "engine/profiling/profile.h"
#include "engine/report/collector.h"

namespace batchscope::profiling {

/// Gives one finding for each rule and table. It takes one profile, or the files of a shelf in
/// turn.
class TableCheck {
 public:
  /// With --table, a database's mapping is left out.
  void add(const Context& context, const Profile& profile);

  /// Returns whether the rules on curves had any to judge.
  bool hasJudgedCurves() const { return longestBenchmark_.has_value(); }

  Verdicts finish();

 private:
  Collector collector_;
  std::optional<size_t> longestBenchmark_;  ///< It counts the points of the longest curve.
};

}  // namespace batchscope::profiling
