#include "engine/profiling/curves/curve_doubts.h"

#include <cmath>

#include "engine/profiling/estimates/surface.h"

namespace batchscope::profiling {

CurveDoubts::CurveDoubts(const Context& context, const Table& table)
    : ofRow_(table.sheet ? table.sheet->rowCount() : 0, Doubt{{HUGE_VALF}}) {
  if (table.curves.empty()) {
    return;
  }
  const Surface surface = Surface::alongCurves(context, table);
  for (int64_t point = 0; point < std::ssize(surface.points()); ++point) {
    ofRow_[surface.points()[point].sample.row] = surface.doubtOf(point);
  }
  for (const Curve& curve : table.curves) {
    for (const Duplicate& duplicate : curve.set.duplicates) {
      ofRow_[duplicate.sample.row] = ofRow_[curve.set.points[duplicate.place].row];
    }
  }
}

void CurveDoubts::appendThoseOf(const PointSet& set, std::vector<Doubt>& doubts) const {
  for (const Sample& point : set.points) {
    doubts.push_back(ofRow_[point.row]);
  }
}

}  // namespace batchscope::profiling
