#pragma once

// The rules that blend two neighbours on an axis of a surface.

#include <cmath>

#include "kernels/profiling/methods.cuh"
#include "kernels/profiling/surface.h"

namespace batchscope::profiling {

/// Where a size lies between two others, by some rule.
struct Between {
  BATCHSCOPE_KERNEL static Between of(BlendRule rule, double x, double from, double to) {
    switch (rule) {
      case BlendRule::LogLog:
        if (from > 0) {
          return {log(x / from) / log(to / from), rule};
        }
        break;
      case BlendRule::Inverse:
        if (from > 0) {
          return {shareOf(x, from, to) * (to / x)};
        }
        break;
      case BlendRule::Tile64:
        return {shareInTiles(x, from, to, 64)};
      case BlendRule::Tile128:
        return {shareInTiles(x, from, to, 128)};
      case BlendRule::SqrtY:
        return {shareOf(x, from, to), rule};
      case BlendRule::Linear:
        break;
    }
    return {shareOf(x, from, to)};
  }

  BATCHSCOPE_KERNEL double timeBetween(double lower, double upper) const {
    if (ofTimes == BlendRule::LogLog) {
      return lower * exp(share * log(upper / lower));
    }
    if (ofTimes == BlendRule::SqrtY) {
      const double root = blend(sqrt(lower), sqrt(upper), share);
      return root * root;
    }
    return blend(lower, upper, share);
  }

  double share = 0;                       ///< This is the weight of the upper neighbour.
  BlendRule ofTimes = BlendRule::Linear;  ///< It is Linear, LogLog or SqrtY.
};

/// AxisValues, as a kernel holds them.
struct AxisSpans {
  BATCHSCOPE_KERNEL double valueAt(int axis, int64_t rank) const {
    return values[offsets[axis] + rank];
  }

  BATCHSCOPE_KERNEL int32_t valueCountOf(int axis) const {
    return static_cast<int32_t>(offsets[axis + 1] - offsets[axis]);
  }

  /// Returns the rank of the last value that is at most `x`, or 0 if there is none.
  BATCHSCOPE_KERNEL int32_t rankAtMost(int axis, double x) const {
    // The steps do not depend on `x`, so that a CPU has no branch to guess.
    int64_t low = offsets[axis];
    for (int64_t left = valueCountOf(axis); left > 1;) {
      const int64_t half = left / 2;
      low += values[low + half] <= x ? half : 0;
      left -= half;
    }
    return static_cast<int32_t>(low - offsets[axis]);
  }

  int count = 0;
  Span<const int64_t> offsets;
  Span<const double> values;
};

}  // namespace batchscope::profiling
