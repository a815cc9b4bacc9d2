#pragma once

// A surface holds a table's times over several axes, and estimates them between the measured
// points. Devices agree exactly, but for the last digits of log and exp.

#include <cstdint>

#include "kernels/device/launch.h"

namespace batchscope::profiling {

inline constexpr int mostAxes = 6;

/// How a time is found between two neighbours on an axis. Of equally good rules, the first is used.
enum class BlendRule : uint8_t { Linear, LogLog, SqrtY, Inverse, Tile64, Tile128 };
inline constexpr int blendRuleCount = 6;

struct AxisFit {
  BlendRule rule = BlendRule::Linear;
  /// This is the mean of |ln(predicted / measured)| over the points that lie between two others.
  /// It is infinite if there are no such points.
  double meanError = 0;
};

/// How far the true time may be from an estimate, in natural logarithms of a ratio.
struct Doubt {
  static constexpr int below = mostAxes;
  static constexpr int above = mostAxes + 1;
  static constexpr int partCount = mostAxes + 2;

  /// The roughness on each axis comes first, and then the spread of repeated launches.
  float parts[partCount];
};

/// The distinct values of each axis, in rising order. A *rank* is a place among those of one axis.
struct AxisValues {
  int count = 0;
  Buffer<const int64_t> offsets;
  Buffer<const double> values;
};

/// Distinct points, sorted by their sweep, then by their rank on the first axis, and so on. A
/// *sweep* is the points that agree in all keys.
struct SweptPoints {
  Buffer<const int32_t> sweeps;
  Buffer<const int32_t> ranks;  ///< Each point has one for each axis.
  Buffer<const double> times;
  /// Each point has two, which become Doubt::below and Doubt::above.
  Buffer<const float> spreads;
};

struct SurfaceFit {
  Buffer<const AxisFit> axes;
  Buffer<const Doubt> doubts;  ///< There is one for each point.
};

/// Chooses each axis's rule by leaving points out, and learns how rough each point is.
SurfaceFit fitSurface(Device& device, const AxisValues& axes, const SweptPoints& points);

/// The points form a tree. Its roots are the sweeps, and each level below has one more axis.
struct TreeNode {
  int32_t rank = 0;
  int32_t firstChild = 0;
  int32_t childCount = 0;
  /// If the children's ranks follow each other without a hole, this is the first. Else it is -1.
  int32_t firstRankOfRun = -1;
};

struct SurfaceOnDevice {
  AxisValues axes;
  Buffer<const TreeNode> nodes;  ///< The roots come first, and the children of a node in order.
  Buffer<const double> times;
  SurfaceFit fit;
};

/// Shapes to estimate. Each has a size on each axis, and a sweep. One with the sweep -1 misses.
struct ShapesOnDevice {
  Buffer<const int32_t> sweeps;
  Buffer<const double> sizes;
};

struct ShapeEstimate {
  bool isMiss() const { return sourceCount == 0; }

  bool isMeasured() const { return sourceCount == 1; }

  bool hasRange() const { return high > 0; }

  double time = 0;
  /// These are the ends of the 90% range. They are 0 if an axis was blended that has no fit.
  double low = 0;
  double high = 0;
  int64_t sourceCount = 0;  ///< This many points went into it.
};

Buffer<const ShapeEstimate> estimateShapes(Device& device, const SurfaceOnDevice& surface,
                                           const ShapesOnDevice& shapes);

struct WeightedPoint {
  int64_t point = 0;
  double weight = 0;
};

/// Lists the points behind each estimate. A segment must be as long as its shape's sourceCount.
Buffer<const WeightedPoint> listSources(Device& device, const SurfaceOnDevice& surface,
                                        const ShapesOnDevice& shapes, const Segments& sources);

/// Finds shapes near those given that can be answered. For each shape it returns axes + 1 sets of
/// sizes: one for each axis, along which it has moved as little as it could, and then a measured
/// point. Where there is none, the first size is -1.
Buffer<const double> findAnswerable(Device& device, const SurfaceOnDevice& surface,
                                    const ShapesOnDevice& shapes);

}  // namespace batchscope::profiling
