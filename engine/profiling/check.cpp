#include "engine/profiling/check.h"

#include <algorithm>

#include "engine/profiling/rules/families.h"

namespace batchscope::profiling {

void TableCheck::add(const Context& context, const Profile& profile) {
  const std::vector<uint8_t> faults = faultsOfPoints(profile, batchOfCurves(context, profile));
  std::span<const uint8_t> remaining = faults;
  if (profile.tables.empty() || std::ranges::any_of(profile.tables, &Table::isBenchmark)) {
    longestBenchmark_ = longestBenchmark_.value_or(0);
  }
  for (const Table& table : profile.tables) {
    checkTable(table, collector_);
    checkCurves(table, remaining, collector_);
    checkCollection(table, collector_);
    remaining = remaining.subspan(table.pointCount());
    for (const Curve& curve : table.curves) {
      if (table.isBenchmark()) {
        longestBenchmark_ = std::max(longestBenchmark_.value_or(0), curve.set.points.size());
      }
    }
  }
  if (!profile.isOneTableChosen) {
    checkMapping(profile, collector_);
  }
}

Verdicts TableCheck::finish() {
  skipCurveRules(longestBenchmark_, collector_);
  return collector_.finish();
}

}  // namespace batchscope::profiling
