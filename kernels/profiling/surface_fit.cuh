#pragma once

// The kernels that fit one axis of a surface. A *line* is the points that differ on that axis
// alone.

#include <cmath>

#include "kernels/device/intrinsics.cuh"
#include "kernels/profiling/blending.cuh"

namespace batchscope::profiling {

/// The points in an order that keeps each line of one axis together, and rising.
struct LinesOfAxis {
  BATCHSCOPE_KERNEL int32_t rankAt(int64_t place) const {
    return ranks[order[place] * axes.count + axis];
  }

  BATCHSCOPE_KERNEL Point pointAt(int64_t place) const {
    return {axes.valueAt(axis, rankAt(place)), times[order[place]]};
  }

  /// Returns whether the points at `place` and after it both exist, and are on one line.
  BATCHSCOPE_KERNEL bool goesOnAfter(int64_t place) const {
    if (place < 0 || place + 1 >= order.size()) {
      return false;
    }
    const int64_t point = order[place];
    const int64_t next = order[place + 1];
    bool isSame = sweeps[point] == sweeps[next];
    for (int other = 0; other < axes.count; ++other) {
      isSame &=
          other == axis || ranks[point * axes.count + other] == ranks[next * axes.count + other];
    }
    return isSame;
  }

  BATCHSCOPE_KERNEL bool isInner(int64_t place) const {
    return goesOnAfter(place - 1) && goesOnAfter(place);
  }

  /// Returns how far an inner point is from what its two neighbours say.
  BATCHSCOPE_KERNEL double errorAt(int64_t place, BlendRule rule) const {
    const Point from = pointAt(place - 1);
    const Point held = pointAt(place);
    const Point to = pointAt(place + 1);
    return fabs(log(Between::of(rule, held.x, from.x, to.x).timeBetween(from.y, to.y) / held.y));
  }

  AxisSpans axes;
  Span<const int32_t> sweeps;
  Span<const int32_t> ranks;
  Span<const double> times;
  Span<const int64_t> order;
  int axis = 0;
};

/// Runs over the points, before any axis is fitted.
struct StartSurfaceFit {
  Span<const float> spreads;
  Span<int64_t> order;
  Span<Doubt> doubts;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    Doubt doubt{};
    doubt.parts[Doubt::below] = spreads[2 * point];
    doubt.parts[Doubt::above] = spreads[2 * point + 1];
    doubts[point] = doubt;
    order[point] = point;
  }
};

/// The summed errors of each rule over some inner points.
struct RuleErrors {
  double sums[blendRuleCount];
  double count;
};

/// Runs over tiles of places. Their size is fixed, so that every device adds in the same order.
struct SumRuleErrors {
  static constexpr int64_t tile = 32;
  static constexpr int weight = 4096;

  LinesOfAxis lines;
  Span<RuleErrors> ofTiles;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    RuleErrors errors{};
    const int64_t end = lesser((index + 1) * tile, lines.order.size());
    for (int64_t place = index * tile; place < end; ++place) {
      if (lines.isInner(place)) {
        errors.count += 1;
        for (int rule = 0; rule < blendRuleCount; ++rule) {
          errors.sums[rule] += lines.errorAt(place, static_cast<BlendRule>(rule));
        }
      }
    }
    ofTiles[index] = errors;
  }
};

/// Runs once.
struct ChooseBlendRule {
  Span<const RuleErrors> ofTiles;
  Span<AxisFit> fits;
  int axis = 0;

  BATCHSCOPE_KERNEL void operator()(int64_t /*item*/) const {
    RuleErrors total{};
    for (int64_t index = 0; index < ofTiles.size(); ++index) {
      total.count += ofTiles[index].count;
      for (int rule = 0; rule < blendRuleCount; ++rule) {
        total.sums[rule] += ofTiles[index].sums[rule];
      }
    }
    double lowest = total.sums[0];
    for (const double sum : total.sums) {
      lowest = lesser(lowest, sum);
    }
    AxisFit fit{BlendRule::Linear, HUGE_VAL};
    for (int rule = blendRuleCount - 1; rule >= 0; --rule) {
      if (total.count > 0 && total.sums[rule] / total.count <= lowest / total.count + 1e-9) {
        fit = {static_cast<BlendRule>(rule), total.sums[rule] / total.count};
      }
    }
    fits[axis] = fit;
  }
};

/// Runs over the places. The ends of a line take their neighbour's error, and the points of a line
/// that has no inner point take the mean.
struct TakePointErrors {
  static constexpr int weight = 64;

  LinesOfAxis lines;
  Span<const AxisFit> fits;
  Span<double> errorOfPoint;
  Span<int64_t> rankOfPlace;

  BATCHSCOPE_KERNEL void operator()(int64_t place) const {
    const AxisFit fit = fits[lines.axis];
    const int64_t judged =
        place + (lines.goesOnAfter(place) ? 1 : 0) - (lines.goesOnAfter(place - 1) ? 1 : 0);
    errorOfPoint[lines.order[place]] =
        lines.isInner(judged) ? lines.errorAt(judged, fit.rule) : fit.meanError;
    rankOfPlace[place] = lines.rankAt(place);
  }
};

/// Runs over the places, once they are sorted by rank. The first place of each rank does its work.
struct AverageErrorsByRank {
  static constexpr int weight = 8;

  Span<const int64_t> rankOfPlace;
  Span<const int64_t> order;
  Span<const double> errorOfPoint;
  Span<double> meanOfRank;

  BATCHSCOPE_KERNEL void operator()(int64_t first) const {
    const int64_t rank = rankOfPlace[first];
    if (first > 0 && rankOfPlace[first - 1] == rank) {
      return;
    }
    double sum = 0;
    int64_t end = first;
    for (; end < order.size() && rankOfPlace[end] == rank; ++end) {
      sum += errorOfPoint[order[end]];
    }
    meanOfRank[rank] = sum / static_cast<double>(end - first);
  }
};

/// Runs over the places.
struct WriteRoughness {
  static constexpr int weight = 4;

  Span<const int64_t> rankOfPlace;
  Span<const int64_t> order;
  Span<const double> errorOfPoint;
  Span<const double> meanOfRank;
  Span<Doubt> doubts;
  int axis = 0;

  BATCHSCOPE_KERNEL void operator()(int64_t place) const {
    const int64_t point = order[place];
    doubts[point].parts[axis] =
        static_cast<float>(errorOfPoint[point] + meanOfRank[rankOfPlace[place]]);
  }
};

}  // namespace batchscope::profiling
