#pragma once

// The rules on profiling tables. Each family is one file with its declarations, messages and check.
// The offenders of a finding are row numbers.

#include <span>

#include "engine/profiling/profile.h"
#include "engine/report/collector.h"

namespace batchscope::profiling {

RuleList tableRules();
RuleList curveRules();
RuleList collectionRules();
RuleList mappingRules();

/// Reports a table that cannot be used, or else the rows of it that cannot.
void checkTable(const Table& table, Collector& collector);

/// Reports the faults of a table's curves. `faults` has a PointFault for each of their points, and
/// may go on after them.
void checkCurves(const Table& table, std::span<const uint8_t> faults, Collector& collector);

/// Skips the rules on curves that need more points than the longest curve of a benchmark has. If
/// there are only traces, there is no such curve.
void skipCurveRules(std::optional<size_t> longestBenchmark, Collector& collector);

/// Reports signs that a flat table was collected only in part, or on another device.
void checkCollection(const Table& table, Collector& collector);

void checkMapping(const Profile& profile, Collector& collector);

// The views show the severities of these rules beside tables.
namespace rules {

extern const Rule badRow;
extern const Rule unmeasuredRow;

/// Returns the rule that an unusable table breaks.
const Rule& ofDefect(Defect defect);

}  // namespace rules

}  // namespace batchscope::profiling
