#pragma once

// Interpolation and the faults of points, by their definitions. It shares no code with the kernels.

#include <optional>
#include <vector>

#include "kernels/profiling/curves.h"

namespace batchscope::test {

struct ReferenceCurve {
  using Method = profiling::Method;

  /// Nothing outside the points.
  std::optional<double> valueAt(double x, Method method) const;

  /// 0 for the first and the last point.
  double errorWithout(size_t place, Method method) const;

  /// What `auto` stands for.
  Method bestMethod() const;

  /// Each point's PointFault.
  std::vector<uint8_t> faults() const;

  std::vector<double> xs;
  std::vector<double> ys;
};

}  // namespace batchscope::test
