#pragma once

// Interpolation on many curves at once. Devices agree exactly, but for the pow and log of loglog.

#include <cstdint>

#include "kernels/device/launch.h"
#include "kernels/profiling/surface.h"

namespace batchscope::profiling {

/// The first six are those that `auto` chooses from, in its order of preference.
enum class Method : uint8_t {
  Linear,
  Pchip,
  SqrtY,
  LogLog,
  Tile64,
  Tile128,
  Sqrt,
  Nearest,
  AlphaBeta,
  Auto,
};

inline constexpr int methodCount = 10;
inline constexpr int contenderCount = 6;

/// The points of each curve have distinct x in rising order, x of 0 or more, and y above 0.
struct Curves {
  Segments points;
  Buffer<const double> xs;
  Buffer<const double> ys;
};

/// Returns, for each point, the leave-one-out error of each method in turn. A curve's ends have
/// zeros. The work is linear in the number of points, also for `auto`.
Buffer<const double> leaveOneOut(Device& device, const Curves& curves);

/// Returns the method that `auto` chooses on each curve. `errors` are those of leaveOneOut.
Buffer<const Method> chooseMethods(Device& device, const Curves& curves, Span<const double> errors);

struct Probe {
  int64_t curve = 0;
  double x = 0;
  Method method = Method::Linear;
};

struct Estimate {
  double y = 0;
  /// The bracket, as places in the curve. They are equal on a point, and -1 outside the curve.
  int64_t left = -1;
  int64_t right = -1;

  bool isRefused() const { return left < 0; }

  bool isMeasured() const { return left >= 0 && left == right; }
};

/// Returns an estimate for each probe. `chosen` is the result of chooseMethods. It may be empty if
/// no probe asks for `auto`.
Buffer<const Estimate> interpolate(Device& device, const Curves& curves, Span<const Method> chosen,
                                   Span<const Probe> probes);

/// A best estimate with its 90% range. Its ends are 0 if nothing tells how far it may be off.
struct TimeRange {
  bool hasEnds() const { return high > 0; }

  double best = 0;
  double low = 0;
  double high = 0;
};

/// Puts a range around each estimate. `doubts` has one for each point, from a surface of one axis.
Buffer<const TimeRange> boundEstimates(Device& device, const Curves& curves,
                                       Span<const Doubt> doubts, Span<const Probe> probes,
                                       Span<const Estimate> estimates);

struct PointFault {
  enum : uint8_t { Outlier = 1, NonMonotone = 2, WideGap = 4, ConflictingDuplicate = 8 };
};

/// Returns the PointFault bits of each point. It never sets ConflictingDuplicate, since that needs
/// the rows that are no points.
Buffer<const uint8_t> markPointFaults(Device& device, const Curves& curves);

/// Returns whether a value is over a limit by a small margin, so that rounding never decides a
/// finding.
BATCHSCOPE_KERNEL bool exceeds(double value, double limit) {
  return value > limit * (1 + 1e-9);
}

}  // namespace batchscope::profiling
