#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/profiling/methods.cuh"

namespace batchscope::profiling {

struct FitLines {
  static constexpr int weight = 64;

  CurveSpans curves;
  Span<Line> lines;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const CurveView curve = curves[index];
    Line line{.count = static_cast<double>(curve.size)};
    for (int64_t place = 0; place < curve.size; ++place) {
      line.mean.x += curve[place].x / line.count;
      line.mean.y += curve[place].y / line.count;
    }
    for (int64_t place = 0; place < curve.size; ++place) {
      const double dx = curve[place].x - line.mean.x;
      line.sumXx += dx * dx;
      line.sumXy += dx * (curve[place].y - line.mean.y);
    }
    lines[index] = line;
  }
};

/// Runs over the points. It leaves `auto` to HoldOutForAuto.
struct HoldOut {
  static constexpr int weight = 256;

  CurveSpans curves;
  Span<const Line> lines;
  Span<double> errors;

  BATCHSCOPE_KERNEL void operator()(RaggedItem point) const {
    const CurveView curve = curves[point.segment];
    const bool isInner = curve.isInner(point.place);
    const Line others = isInner ? lines[point.segment].without(curve[point.place]) : Line();
    for (int method = 0; method < methodCount - 1; ++method) {
      errors[point.index * methodCount + method] =
          isInner ? errorWithout(curve, point.place, static_cast<Method>(method), others) : 0;
    }
  }
};

/// For each point and contender, the sum of the errors up to that point, and from it on. Keeping
/// two sums avoids a subtraction, in which one wild error would swamp the rest.
struct RunningErrors {
  Span<double> upTo;
  Span<double> fromOn;
};

/// Runs over each contender of each curve.
struct SumErrors {
  static constexpr int weight = 64;

  Span<const int64_t> offsets;
  Span<const double> errors;
  RunningErrors sums;

  BATCHSCOPE_KERNEL void operator()(int64_t item) const {
    const int64_t contender = item % contenderCount;
    const int64_t first = offsets[item / contenderCount];
    const int64_t last = offsets[item / contenderCount + 1] - 1;
    double forward = 0;
    double backward = 0;
    for (int64_t step = 0; step <= last - first; ++step) {
      forward += errors[(first + step) * methodCount + contender];
      backward += errors[(last - step) * methodCount + contender];
      sums.upTo[(first + step) * contenderCount + contender] = forward;
      sums.fromOn[(last - step) * contenderCount + contender] = backward;
    }
  }
};

/// Runs over the points. `auto` must choose its method without the point that is held out. No
/// contender looks farther than two points, so only the errors within two points of it are worked
/// out again.
struct HoldOutForAuto {
  static constexpr int weight = 512;
  static constexpr int64_t reach = 2;

  CurveSpans curves;
  RunningErrors sums;
  Span<double> errors;

  BATCHSCOPE_KERNEL void operator()(RaggedItem point) const {
    const CurveView curve = curves[point.segment];
    const int64_t row = point.index * methodCount;
    double error = 0;
    if (curve.isInner(point.place)) {
      double totals[contenderCount] = {};
      for (int contender = 0; contender < contenderCount; ++contender) {
        const double total = totalWithout(curve, point, contender);
        // An index that the compiler does not know would move the array out of a GPU's registers.
        for (int place = 0; place < contenderCount; ++place) {
          totals[place] = place == contender ? total : totals[place];
        }
      }
      error = errors[row + static_cast<int>(bestContender(totals, curve.size - 1))];
    }
    errors[row + static_cast<int>(Method::Auto)] = error;
  }

  BATCHSCOPE_KERNEL double totalWithout(const CurveView& curve, RaggedItem point,
                                        int contender) const {
    double total = 0;
    if (point.place > reach) {
      total += sums.upTo[(point.index - reach - 1) * contenderCount + contender];
    }
    const CurveView others = curve.without(point.place);
    for (int64_t place = point.place - reach; place < point.place + reach; ++place) {
      if (others.isInner(place)) {
        total += errorWithout(others, place, static_cast<Method>(contender));
      }
    }
    if (point.place + reach + 1 < curve.size) {
      total += sums.fromOn[(point.index + reach + 1) * contenderCount + contender];
    }
    return total;
  }
};

struct ChooseMethods {
  static constexpr int weight = 64;

  Span<const int64_t> offsets;
  Span<const double> errors;
  Span<Method> chosen;

  BATCHSCOPE_KERNEL void operator()(int64_t curve) const {
    double totals[contenderCount] = {};
    for (int64_t point = offsets[curve]; point < offsets[curve + 1]; ++point) {
      for (int contender = 0; contender < contenderCount; ++contender) {
        totals[contender] += errors[point * methodCount + contender];
      }
    }
    chosen[curve] = bestContender(totals, offsets[curve + 1] - offsets[curve]);
  }
};

struct Interpolate {
  static constexpr int weight = 32;

  CurveSpans curves;
  Span<const Line> lines;
  Span<const Method> chosen;
  Span<const Probe> probes;
  Span<Estimate> estimates;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    estimates[index] = estimateOf(probes[index]);
  }

  BATCHSCOPE_KERNEL Estimate estimateOf(const Probe& probe) const {
    const CurveView curve = curves[probe.curve];
    const bool isWithin =
        curve.size > 0 && probe.x >= curve[0].x && probe.x <= curve[curve.size - 1].x;
    if (!isWithin) {
      return {};
    }
    const int64_t left =
        lastAtMost(curve.xs, probe.x, curve.first, curve.first + curve.size) - curve.first;
    if (curve[left].x == probe.x) {
      return {curve[left].y, left, left};
    }
    const Method method = probe.method == Method::Auto ? chosen[probe.curve] : probe.method;
    return {valueBetween(curve, left, probe.x, method, lines[probe.curve]), left, left + 1};
  }
};

/// Runs over the probes.
struct BoundEstimates {
  static constexpr int weight = 32;

  CurveSpans curves;
  Span<const Doubt> doubts;
  Span<const Probe> probes;
  Span<const Estimate> estimates;
  Span<TimeRange> ranges;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const Estimate estimate = estimates[index];
    ranges[index] = estimate.left < 0 ? TimeRange() : rangeOf(probes[index], estimate);
  }

  BATCHSCOPE_KERNEL TimeRange rangeOf(const Probe& probe, const Estimate& estimate) const {
    const CurveView curve = curves[probe.curve];
    const bool isBetween = estimate.left < estimate.right;
    const double share =
        isBetween ? shareOf(probe.x, curve[estimate.left].x, curve[estimate.right].x) : 0;
    const auto blended = [&](int part) {
      return blend(doubts[curve.first + estimate.left].parts[part],
                   doubts[curve.first + estimate.right].parts[part], share);
    };
    const double reach = isBetween ? blended(0) : 0;
    if (!isFinite(reach)) {
      return {estimate.y};
    }
    return {estimate.y, estimate.y / exp(reach + blended(Doubt::below)),
            estimate.y * exp(reach + blended(Doubt::above))};
  }
};

/// Runs over the points.
struct MarkPointFaults {
  static constexpr int weight = 16;

  CurveSpans curves;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(RaggedItem item) const {
    const CurveView curve = curves[item.segment];
    int found = 0;
    if (item.place > 0) {
      const Point point = curve[item.place];
      const Point before = curve[item.place - 1];
      if (isOutlier(curve, item.place)) {
        found |= PointFault::Outlier;
      } else if (isFar(soundPointBefore(curve, item.place).y, point.y, 1.5)) {
        found |= PointFault::NonMonotone;
      }
      if (before.x > 0 && point.x > 8 * before.x && exceeds(point.y, 2 * before.y)) {
        found |= PointFault::WideGap;
      }
    }
    faults[item.index] = static_cast<uint8_t>(found);
  }

  /// Short kernels jitter by microseconds, so a ratio alone means little.
  BATCHSCOPE_KERNEL static bool isFar(double larger, double smaller, double factor) {
    return exceeds(larger, factor * smaller) && exceeds(larger - smaller, 10);
  }

  BATCHSCOPE_KERNEL static bool isOutlier(const CurveView& curve, int64_t place) {
    if (!curve.isInner(place)) {
      return false;
    }
    const double before = curve[place - 1].y;
    const double after = curve[place + 1].y;
    return isFar(curve[place].y, greater(before, after), 2) ||
           isFar(lesser(before, after), curve[place].y, 2);
  }

  BATCHSCOPE_KERNEL static Point soundPointBefore(const CurveView& curve, int64_t place) {
    int64_t earlier = place - 1;
    while (isOutlier(curve, earlier)) {
      --earlier;
    }
    return curve[earlier];
  }
};

}  // namespace batchscope::profiling
