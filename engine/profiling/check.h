#pragma once

#include "engine/profiling/profile.h"
#include "engine/report/collector.h"

namespace batchscope::profiling {

/// Gives one finding for each rule and table. It takes one profile, or the files of a shelf in
/// turn.
class TableCheck {
 public:
  /// Checks a profile's tables, and a database's mapping too unless --table is given.
  void add(const Context& context, const Profile& profile);

  /// Returns whether the rules on curves had any to judge.
  bool hasJudgedCurves() const { return longestBenchmark_.has_value(); }

  Verdicts finish();

 private:
  Collector collector_;
  std::optional<size_t> longestBenchmark_;  ///< It counts the points of the longest curve.
};

}  // namespace batchscope::profiling
