#include "widgets/profiling/drawn_sets.h"

#include <algorithm>

#include "widgets/profiling/curve_labels.h"

namespace batchscope::widgets {

std::vector<DrawnSet> setsToDraw(const profiling::Survey& survey,
                                 const profiling::Comparison* comparison, int64_t table,
                                 std::vector<int64_t> curves) {
  // More curves than these would be a tangle.
  const int64_t mostCurves = comparison != nullptr ? 6 : 12;
  const profiling::Table& own = survey.profile->tables[table];
  sortByKeys(own, curves);
  const int64_t count = std::min(std::ssize(curves), mostCurves);

  std::vector<DrawnSet> sets;
  for (int64_t slot = 0; slot < count; ++slot) {
    const int64_t curve = curves[slot * (std::ssize(curves) - 1) / std::max<int64_t>(count - 1, 1)];
    sets.push_back({{survey.profile, &own.curves[curve].set}, DrawnSet::Kind::Curve, curve, slot});
    if (comparison == nullptr) {
      continue;
    }
    const profiling::TablePair& pair = comparison->tables[table];
    if (const std::optional<profiling::CurvePair>& paired = pair.curves[curve]) {
      sets.push_back({paired->other, DrawnSet::Kind::Counterpart, curve, slot});
    }
  }
  return sets;
}

}  // namespace batchscope::widgets
