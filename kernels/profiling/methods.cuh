#pragma once

// The interpolation methods, on one curve.

#include <cmath>
#include <cstdint>

#include "kernels/device/intrinsics.cuh"
#include "kernels/profiling/curves.h"

namespace batchscope::profiling {

struct Point {
  double x;
  double y;
};

/// The least-squares line through some points. Its sums are about the means, to keep their digits.
struct Line {
  double count = 0;
  Point mean{0, 0};
  double sumXx = 0;
  double sumXy = 0;

  BATCHSCOPE_KERNEL double at(double x) const { return mean.y + sumXy / sumXx * (x - mean.x); }

  BATCHSCOPE_KERNEL Line without(Point point) const {
    const double rest = count - 1;
    const double dx = point.x - mean.x;
    const double dy = point.y - mean.y;
    return {rest,
            {mean.x - dx / rest, mean.y - dy / rest},
            sumXx - count / rest * dx * dx,
            sumXy - count / rest * dx * dy};
  }
};

/// One curve's points, of which up to two may be left out.
struct CurveView {
  Span<const double> xs;
  Span<const double> ys;
  int64_t first;
  int64_t size;
  int64_t earlierHole = INT64_MAX;
  int64_t laterHole = INT64_MAX;

  BATCHSCOPE_KERNEL Point operator[](int64_t place) const {
    const int64_t index = first + wholePlaceOf(place);
    return {xs[index], ys[index]};
  }

  BATCHSCOPE_KERNEL CurveView without(int64_t place) const {
    const int64_t hole = wholePlaceOf(place);
    const int64_t later = earlierHole == INT64_MAX ? INT64_MAX : greater(earlierHole, hole);
    return {xs, ys, first, size - 1, lesser(earlierHole, hole), later};
  }

  BATCHSCOPE_KERNEL bool isInner(int64_t place) const { return place > 0 && place < size - 1; }

  BATCHSCOPE_KERNEL int64_t wholePlaceOf(int64_t place) const {
    place += place >= earlierHole ? 1 : 0;
    return place + (place >= laterHole ? 1 : 0);
  }
};

/// Curves, as a kernel holds them.
struct CurveSpans {
  Span<const int64_t> offsets;
  Span<const double> xs;
  Span<const double> ys;

  BATCHSCOPE_KERNEL CurveView operator[](int64_t curve) const {
    return {xs, ys, offsets[curve], offsets[curve + 1] - offsets[curve]};
  }
};

BATCHSCOPE_KERNEL double blend(double from, double to, double share) {
  return from + share * (to - from);
}

BATCHSCOPE_KERNEL double shareOf(double x, double from, double to) {
  return (x - from) / (to - from);
}

BATCHSCOPE_KERNEL int signOf(double value) {
  return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0);
}

struct Secant {
  double width;
  double slope;
};

BATCHSCOPE_KERNEL Secant secantFrom(const CurveView& curve, int64_t left) {
  const Point from = curve[left];
  const Point to = curve[left + 1];
  return {to.x - from.x, (to.y - from.y) / (to.x - from.x)};
}

BATCHSCOPE_KERNEL double pchipEndSlope(Secant end, Secant next) {
  const double slope = ((2 * end.width + next.width) * end.slope - end.width * next.slope) /
                       (end.width + next.width);
  if (signOf(slope) != signOf(end.slope)) {
    return 0;
  }
  const bool overshoots =
      signOf(end.slope) != signOf(next.slope) && fabs(slope) > 3 * fabs(end.slope);
  return overshoots ? 3 * end.slope : slope;
}

BATCHSCOPE_KERNEL double pchipSlope(const CurveView& curve, int64_t place) {
  if (place == 0) {
    return pchipEndSlope(secantFrom(curve, 0), secantFrom(curve, 1));
  }
  const Secant before = secantFrom(curve, place - 1);
  if (place == curve.size - 1) {
    return pchipEndSlope(before, secantFrom(curve, place - 2));
  }
  const Secant after = secantFrom(curve, place);
  if (before.slope * after.slope <= 0) {
    return 0;
  }
  const double weightBefore = 2 * after.width + before.width;
  const double weightAfter = after.width + 2 * before.width;
  return (weightBefore + weightAfter) / (weightBefore / before.slope + weightAfter / after.slope);
}

BATCHSCOPE_KERNEL double pchipValue(const CurveView& curve, int64_t left, double share) {
  const Point from = curve[left];
  const Point to = curve[left + 1];
  const double rest = 1 - share;
  const double bend = rest * pchipSlope(curve, left) - share * pchipSlope(curve, left + 1);
  return blend(from.y, to.y, share * share * (3 - 2 * share)) +
         (to.x - from.x) * share * rest * bend;
}

BATCHSCOPE_KERNEL double shareInTiles(double x, double from, double to, double tile) {
  const double firstTile = ceil(from / tile);
  const double lastTile = ceil(to / tile);
  return firstTile == lastTile ? shareOf(x, from, to)
                               : shareOf(ceil(x / tile), firstTile, lastTile);
}

/// Returns the value at an x between the point `left` and the next. Only alpha_beta reads `line`.
BATCHSCOPE_KERNEL double valueBetween(const CurveView& curve, int64_t left, double x, Method method,
                                      const Line& line) {
  const Point from = curve[left];
  const Point to = curve[left + 1];
  const double share = shareOf(x, from.x, to.x);
  switch (method) {
    case Method::Pchip:
      return curve.size > 2 ? pchipValue(curve, left, share) : blend(from.y, to.y, share);
    case Method::SqrtY: {
      const double root = blend(sqrt(from.y), sqrt(to.y), share);
      return root * root;
    }
    case Method::LogLog:
      return from.x > 0 ? from.y * pow(to.y / from.y, log(x / from.x) / log(to.x / from.x))
                        : blend(from.y, to.y, share);
    case Method::Tile64:
      return blend(from.y, to.y, shareInTiles(x, from.x, to.x, 64));
    case Method::Tile128:
      return blend(from.y, to.y, shareInTiles(x, from.x, to.x, 128));
    case Method::Sqrt:
      return blend(from.y, to.y, shareOf(sqrt(x), sqrt(from.x), sqrt(to.x)));
    case Method::Nearest:
      return x - from.x <= to.x - x ? from.y : to.y;
    case Method::AlphaBeta:
      return lesser(greater(line.at(x), lesser(from.y, to.y)), greater(from.y, to.y));
    case Method::Linear:
    case Method::Auto:
      break;
  }
  return blend(from.y, to.y, share);
}

/// Returns how far an inner point is from what the others say, as a share of its y.
BATCHSCOPE_KERNEL double errorWithout(const CurveView& curve, int64_t place, Method method,
                                      const Line& lineOfOthers = {}) {
  const Point held = curve[place];
  return fabs(valueBetween(curve.without(place), place - 1, held.x, method, lineOfOthers) -
              held.y) /
         held.y;
}

/// Returns the method that `auto` chooses. `totals` are the contenders' summed leave-one-out errors
/// on a curve that has `points` points.
BATCHSCOPE_KERNEL Method bestContender(const double (&totals)[contenderCount], int64_t points) {
  constexpr int64_t leastPointsToChoose = 5;
  if (points < leastPointsToChoose) {
    return Method::Linear;
  }
  double lowest = totals[0];
  for (const double total : totals) {
    lowest = lesser(lowest, total);
  }
  const auto heldOut = static_cast<double>(points - 2);
  for (int contender = 0; contender < contenderCount; ++contender) {
    if (totals[contender] / heldOut <= lowest / heldOut + 1e-9) {
      return static_cast<Method>(contender);
    }
  }
  return Method::Linear;
}

}  // namespace batchscope::profiling
