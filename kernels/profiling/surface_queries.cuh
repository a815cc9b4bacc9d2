#pragma once

// The kernels that answer shapes from a fitted surface.

#include <cmath>

#include "kernels/device/quad.cuh"
#include "kernels/profiling/surface_walks.cuh"

namespace batchscope::profiling {

/// Returns a doubt without the roughness of the axes that have no bit in `blendedAxes`. Roughness
/// counts only on an axis along which a point is blended.
BATCHSCOPE_KERNEL Doubt doubtAlong(uint32_t blendedAxes, Doubt doubt) {
  for (int axis = 0; axis < mostAxes; ++axis) {
    doubt.parts[axis] = (blendedAxes & 1U << axis) != 0 ? doubt.parts[axis] : 0;
  }
  return doubt;
}

/// Returns an estimate whose `low` and `high` are still logarithms of their ratios to the time.
/// The roughest axis decides them, and the spread of repeated launches widens them.
BATCHSCOPE_KERNEL ShapeEstimate unfinishedEstimate(double time, const Doubt& doubt,
                                                   int32_t sourceCount) {
  float reach = 0;
  float total = 0;
  for (int axis = 0; axis < mostAxes; ++axis) {
    reach = greater(reach, doubt.parts[axis]);
    total += doubt.parts[axis];
  }
  reach = isFinite(total) ? reach : total;
  return {time, reach + doubt.parts[Doubt::below], reach + doubt.parts[Doubt::above], sourceCount};
}

struct DoubtSum {
  BATCHSCOPE_KERNEL void add(const Doubt& doubt, float weight) {
    const Quad weights{weight, weight, weight, weight};
    const float(&parts)[Doubt::partCount] = doubt.parts;
    first = first + weights * Quad{parts[0], parts[1], parts[2], parts[3]};
    second = second + weights * Quad{parts[4], parts[5], parts[6], parts[7]};
  }

  BATCHSCOPE_KERNEL Doubt total() const {
    return {{first[0], first[1], first[2], first[3], second[0], second[1], second[2], second[3]}};
  }

  Quad first = {};
  Quad second = {};
};

/// Runs over the shapes of a surface with `Count` axes. It leaves their estimates unfinished. A
/// shape that needs a Descent is left as a miss.
template <int Count>
struct EstimateInWholeCells {
  static constexpr int weight = 64;

  SurfaceSpans surface;
  Span<const int32_t> sweeps;
  Span<const double> sizes;
  Span<ShapeEstimate> estimates;

  BATCHSCOPE_KERNEL void operator()(int64_t shape) const {
    GridCell<Count> cell(surface, sizes, shape * Count);
    if (sweeps[shape] < 0 || !cell.findCorners(sweeps[shape])) {
      estimates[shape] = {};
      return;
    }
    DoubtSum doubts;
    for (int corner = 0; corner < cell.cornerCount; ++corner) {
      doubts.add(surface.doubts[cell.pointAt(corner)], cell.weightAt(corner));
    }
    estimates[shape] = unfinishedEstimate(
        cell.time(), doubtAlong(cell.blendedAxes(), doubts.total()), cell.pointCount());
  }
};

/// Runs over the shapes. It estimates those that are still misses, and finishes all ranges.
struct FinishEstimates {
  static constexpr int weight = 128;

  struct Adder {
    BATCHSCOPE_KERNEL void visit(int32_t point, double share, uint32_t blendedAxes) {
      sum.add(doubtAlong(blendedAxes, doubts[point]), static_cast<float>(share));
      ++count;
    }

    Span<const Doubt> doubts;
    DoubtSum sum = {};
    int32_t count = 0;
  };

  SurfaceSpans surface;
  Span<const int32_t> sweeps;
  Span<const double> sizes;
  Span<ShapeEstimate> estimates;
  bool areBegun;  ///< It says whether EstimateInWholeCells has run.

  BATCHSCOPE_KERNEL void operator()(int64_t shape) const {
    ShapeEstimate found = areBegun ? estimates[shape] : ShapeEstimate();
    if (found.sourceCount == 0 && sweeps[shape] >= 0) {
      if (const Descent descent{surface, sizes, shape * surface.axes.count};
          descent.answers(sweeps[shape])) {
        Adder adder{surface.doubts};
        const double time = descent.timeOf(sweeps[shape], adder);
        found = unfinishedEstimate(time, adder.sum.total(), adder.count);
      }
    }
    if (isFinite(found.high)) {
      const double up = exp(found.high);
      const double down = found.low == found.high ? up : exp(found.low);
      estimates[shape] = {found.time, found.time / down, found.time * up, found.sourceCount};
    } else {
      estimates[shape] = {found.time, 0, 0, found.sourceCount};
    }
  }
};

/// Runs over the shapes.
struct ListSources {
  static constexpr int weight = 128;

  struct Writer {
    BATCHSCOPE_KERNEL void visit(int32_t point, double share, uint32_t /*blendedAxes*/) {
      sources[next++] = {point, share};
    }

    Span<WeightedPoint> sources;
    int64_t next;
  };

  SurfaceSpans surface;
  Span<const int32_t> sweeps;
  Span<const double> sizes;
  Span<const int64_t> offsets;
  Span<WeightedPoint> sources;

  BATCHSCOPE_KERNEL void operator()(int64_t shape) const {
    if (offsets[shape] < offsets[shape + 1]) {
      Writer writer{sources, offsets[shape]};
      Descent{surface, sizes, shape * surface.axes.count}.timeOf(sweeps[shape], writer);
    }
  }
};

/// Runs over each axis of each shape, and once more for each shape.
struct FindAnswerable {
  static constexpr int weight = 4096;
  /// At most this many values of an axis are tried, the nearest first.
  static constexpr int mostTries = 128;

  SurfaceSpans surface;
  Span<const int32_t> sweeps;
  Span<const double> sizes;
  Span<double> found;

  BATCHSCOPE_KERNEL void operator()(int64_t item) const {
    const int count = surface.axes.count;
    const int64_t shape = item / (count + 1);
    const auto moved = static_cast<int>(item % (count + 1));
    for (int axis = 0; axis < count; ++axis) {
      const double last = surface.axes.valueAt(axis, surface.axes.valueCountOf(axis) - 1);
      found[item * count + axis] =
          greater(lesser(sizes[shape * count + axis], last), surface.axes.valueAt(axis, 0));
    }
    if (moved == count) {
      walkToPoint(sweeps[shape], item * count);
    } else if (!moveAlong(moved, sweeps[shape], item * count)) {
      found[item * count] = -1;
    }
  }

  /// Returns whether `from` is nearer to `x` than `to` is, on a logarithmic axis.
  BATCHSCOPE_KERNEL static bool isNearer(double from, double x, double to) {
    return (x + 1) / (from + 1) <= (to + 1) / (x + 1);
  }

  /// Takes the nearest child at each level.
  BATCHSCOPE_KERNEL void walkToPoint(int32_t index, int64_t firstSize) const {
    for (int axis = 0; axis < surface.axes.count; ++axis) {
      const TreeNode node = surface.nodes[index];
      double& x = found[firstSize + axis];
      index = greater(surface.childAtMost(node, axis, x), node.firstChild);
      if (index + 1 < node.firstChild + node.childCount &&
          !isNearer(surface.valueOf(axis, index), x, surface.valueOf(axis, index + 1))) {
        ++index;
      }
      x = surface.valueOf(axis, index);
    }
  }

  /// Tries the size itself, and then the axis's values. Returns whether it has found one that
  /// answers.
  BATCHSCOPE_KERNEL bool moveAlong(int axis, int32_t sweep, int64_t firstSize) const {
    const Descent descent{surface, found, firstSize};
    double& x = found[firstSize + axis];
    const AxisSpans& axes = surface.axes;
    const double start = x;
    int32_t lower = axes.rankAtMost(axis, x);
    int32_t upper = lower + 1;
    for (int tries = 0; tries < mostTries; ++tries) {
      if (descent.answers(sweep)) {
        return true;
      }
      const bool hasUpper = upper < axes.valueCountOf(axis);
      if (lower < 0 && !hasUpper) {
        break;
      }
      const bool goesDown = lower >= 0 && (!hasUpper || isNearer(axes.valueAt(axis, lower), start,
                                                                 axes.valueAt(axis, upper)));
      x = axes.valueAt(axis, goesDown ? lower-- : upper++);
    }
    return false;
  }
};

}  // namespace batchscope::profiling
