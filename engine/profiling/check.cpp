#include "engine/profiling/check.h"

#include <algorithm>

#include "engine/profiling/rules/families.h"

namespace batchscope::profiling {

Verdicts checkTables(const Context& context, const Profile& profile) {
  const std::vector<uint8_t> faults = batchOfCurves(context, profile).faults();
  std::span<const uint8_t> remaining = faults;
  Collector collector;
  size_t longestCurve = 0;
  for (const Table& table : profile.tables) {
    checkTable(table, collector);
    checkCurves(table, remaining, collector);
    remaining = remaining.subspan(table.pointCount());
    for (const Curve& curve : table.curves) {
      longestCurve = std::max(longestCurve, curve.set.points.size());
    }
  }
  if (!profile.isOneTableChosen) {
    checkMapping(profile, collector);
  }
  skipCurveRules(longestCurve, collector);
  return collector.finish();
}

}  // namespace batchscope::profiling
