#pragma once

#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// How rough each of a table's rows is along its curve, which gives answers on one axis their
/// range.
class CurveDoubts {
 public:
  CurveDoubts(const Context& context, const Table& table);

  /// Appends a doubt for each point of a set that is made of the table's rows.
  void appendThoseOf(const PointSet& set, std::vector<Doubt>& doubts) const;

 private:
  std::vector<Doubt> ofRow_;
};

}  // namespace batchscope::profiling
