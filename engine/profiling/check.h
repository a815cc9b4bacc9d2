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

  /// Lists the entries of a shelf's folder that were not searched for tables as not checked.
  void skipLeftOutOf(const Profile& shelf);

  /// Returns words such as "empty tables" for the first thing that no rule could judge, or none.
  const std::string& missed() const { return missed_; }

  Verdicts finish();

 private:
  /// Lists what a table lacks without breaking a rule: any rows, or what places a row on a curve.
  void skipGapsOf(const Table& table, const Profile& profile);

  void skipPart(const RuleList& skipped, std::string_view part, std::string_view lack);

  std::string missed_;
  Collector collector_;
  std::optional<size_t> longestBenchmark_;  ///< It counts the points of the longest curve.
};

}  // namespace batchscope::profiling
