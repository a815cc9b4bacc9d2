#pragma once

// The kernels that answer shapes from a fitted surface.

#include <cmath>

#include "kernels/device/intrinsics.cuh"
#include "kernels/profiling/blending.cuh"

namespace batchscope::profiling {

/// SurfaceOnDevice, as a kernel holds it.
struct SurfaceSpans {
  /// Returns the last child whose rank is at most `rank`. It is one before the first if none is.
  BATCHSCOPE_KERNEL int32_t childAtMost(const TreeNode& node, int32_t rank) const {
    if (node.firstRankOfRun >= 0) {
      return node.firstChild + greater(lesser(rank - node.firstRankOfRun, node.childCount - 1), -1);
    }
    int32_t low = node.firstChild - 1;
    for (int32_t left = node.childCount + 1; left > 1;) {
      const int32_t half = left / 2;
      low += nodes[low + half].rank <= rank ? half : 0;
      left -= half;
    }
    return low;
  }

  AxisSpans axes;
  Span<const TreeNode> nodes;
  Span<const double> times;
  Span<const AxisFit> fits;
  Span<const Doubt> doubts;
};

/// What the points below one node say of a shape.
struct PartialEstimate {
  double time;
  Doubt doubt;
  int32_t sourceCount;
};

/// Stands in for a SourceList where only the estimate is wanted.
struct NoSources {
  BATCHSCOPE_KERNEL void add(int32_t /*place*/, int32_t /*point*/) const {}

  BATCHSCOPE_KERNEL void scale(int32_t /*first*/, int32_t /*count*/, double /*factor*/) const {}
};

/// Collects the points of one estimate. A branch that fails in the end may find more points than
/// there is room for, and those are dropped.
struct SourceList {
  BATCHSCOPE_KERNEL void add(int32_t place, int32_t point) const {
    if (begin + place < end) {
      sources[begin + place] = {point, 1};
    }
  }

  BATCHSCOPE_KERNEL void scale(int32_t first, int32_t count, double factor) const {
    for (int64_t place = begin + first; place < lesser(begin + first + count, end); ++place) {
      sources[place].weight *= factor;
    }
  }

  Span<WeightedPoint> sources;
  int64_t begin;
  int64_t end;
};

/// Walks down the tree for one shape.
template <class Sources>
class Descent {
 public:
  BATCHSCOPE_KERNEL Descent(const SurfaceSpans& surface, const Sources& sources)
      : surface_(surface), sources_(sources) {}

  /// Gives the shape its size on one axis, and returns whether any point lies on each side of it.
  BATCHSCOPE_KERNEL bool place(int axis, double x) {
    const AxisSpans& axes = surface_.axes;
    const int32_t rank = axes.rankAtMost(axis, x);
    const double from = axes.valueAt(axis, rank);
    const bool isBetween = x > from && rank + 1 < axes.valueCountOf(axis);
    places_[axis] = {
        x,
        isBetween ? Between::of(surface_.fits[axis].rule, x, from, axes.valueAt(axis, rank + 1))
                  : Between(),
        rank, x == from};
    return isBetween || x == from;
  }

  BATCHSCOPE_KERNEL bool placeAll(Span<const double> sizes, int64_t shape) {
    bool isWithin = true;
    for (int axis = 0; axis < surface_.axes.count; ++axis) {
      isWithin &= place(axis, sizes[shape * surface_.axes.count + axis]);
    }
    return isWithin;
  }

  /// Returns whether the node answers. The answer's points are listed from `firstSource` on. Each
  /// level calls the next in one place only, so that the code grows with the depth and no faster.
  template <int Axis = 0>
  BATCHSCOPE_KERNEL bool answer(int32_t index, int32_t firstSource, PartialEstimate& found) const {
    const TreeNode node = surface_.nodes[index];
    if constexpr (Axis < mostAxes) {
      if (Axis < surface_.axes.count) {
        return answerFromChildren<Axis>(node, firstSource, found);
      }
    }
    found = {surface_.times[node.firstChild], surface_.doubts[node.firstChild], 1};
    sources_.add(firstSource, node.firstChild);
    return true;
  }

 private:
  struct AxisPlace {
    double x;
    Between amongAll;  ///< It is the place between the nearest two values that the axis has.
    int32_t rank;
    bool isExact;
  };

  template <int Axis>
  BATCHSCOPE_KERNEL bool answerFromChildren(const TreeNode& node, int32_t firstSource,
                                            PartialEstimate& found) const {
    const AxisPlace& at = places_[Axis];
    const int32_t end = node.firstChild + node.childCount;
    const int32_t nearest = surface_.childAtMost(node, at.rank);
    PartialEstimate lower{};
    int32_t lowerRank = -1;
    for (int32_t child = nearest; child >= node.firstChild && child < end;) {
      const int32_t rank = surface_.nodes[child].rank;
      const bool isExact = at.isExact && rank == at.rank;
      if (!isExact && nearest + 1 == end) {
        return false;
      }
      if (!answer<Axis + 1>(child, firstSource + lower.sourceCount, found)) {
        child += lowerRank < 0 ? -1 : 1;
      } else if (isExact) {
        found.doubt.parts[Axis] = 0;
        return true;
      } else if (lowerRank < 0) {
        lower = found;
        lowerRank = rank;
        child = nearest + 1;
      } else {
        blendInto(found, lower, between<Axis>(lowerRank, rank), firstSource);
        return true;
      }
    }
    return false;
  }

  template <int Axis>
  BATCHSCOPE_KERNEL Between between(int32_t lowerRank, int32_t upperRank) const {
    return upperRank == lowerRank + 1 ? places_[Axis].amongAll
                                      : Between::of(surface_.fits[Axis].rule, places_[Axis].x,
                                                    surface_.axes.valueAt(Axis, lowerRank),
                                                    surface_.axes.valueAt(Axis, upperRank));
  }

  BATCHSCOPE_KERNEL void blendInto(PartialEstimate& upper, const PartialEstimate& lower,
                                   const Between& at, int32_t firstSource) const {
    sources_.scale(firstSource, lower.sourceCount, 1 - at.share);
    sources_.scale(firstSource + lower.sourceCount, upper.sourceCount, at.share);
    upper.time = at.timeBetween(lower.time, upper.time);
    const auto share = static_cast<float>(at.share);
    for (int part = 0; part < Doubt::partCount; ++part) {
      upper.doubt.parts[part] =
          (1 - share) * lower.doubt.parts[part] + share * upper.doubt.parts[part];
    }
    upper.sourceCount += lower.sourceCount;
  }

  const SurfaceSpans& surface_;
  Sources sources_;
  AxisPlace places_[mostAxes] = {};
};

struct EstimateShapes {
  static constexpr int weight = 128;

  SurfaceSpans surface;
  Span<const int32_t> sweeps;
  Span<const double> sizes;
  Span<ShapeEstimate> estimates;

  BATCHSCOPE_KERNEL void operator()(int64_t shape) const {
    Descent descent(surface, NoSources());
    PartialEstimate found{};
    const bool answers = sweeps[shape] >= 0 && descent.placeAll(sizes, shape) &&
                         descent.answer(sweeps[shape], 0, found);
    estimates[shape] = answers ? withRange(found) : ShapeEstimate();
  }

  /// The roughest axis decides the range, and the spread of repeated launches widens it.
  BATCHSCOPE_KERNEL static ShapeEstimate withRange(const PartialEstimate& found) {
    const float(&parts)[Doubt::partCount] = found.doubt.parts;
    float reach = 0;
    float sum = 0;
    for (int axis = 0; axis < mostAxes; ++axis) {
      reach = greater(reach, parts[axis]);
      sum += parts[axis];
    }
    if (!isFinite(sum)) {
      return {found.time, 0, 0, found.sourceCount};
    }
    const double up = exp(static_cast<double>(reach + parts[Doubt::above]));
    const double down = parts[Doubt::below] == parts[Doubt::above]
                            ? up
                            : exp(static_cast<double>(reach + parts[Doubt::below]));
    return {found.time, found.time / down, found.time * up, found.sourceCount};
  }
};

/// Runs over the shapes.
struct ListSources {
  static constexpr int weight = 128;

  SurfaceSpans surface;
  Span<const int32_t> sweeps;
  Span<const double> sizes;
  Span<const int64_t> offsets;
  Span<WeightedPoint> sources;

  BATCHSCOPE_KERNEL void operator()(int64_t shape) const {
    if (offsets[shape] < offsets[shape + 1]) {
      Descent descent(surface, SourceList{sources, offsets[shape], offsets[shape + 1]});
      PartialEstimate found{};
      descent.placeAll(sizes, shape);
      descent.answer(sweeps[shape], 0, found);
    }
  }
};

/// Runs over each axis of each shape, and once more for each shape.
struct FindAnswerable {
  static constexpr int weight = 4096;
  /// An axis is searched for so many values, the nearest first.
  static constexpr int mostTries = 128;

  SurfaceSpans surface;
  Span<const int32_t> sweeps;
  Span<const double> sizes;
  Span<double> found;

  BATCHSCOPE_KERNEL void operator()(int64_t item) const {
    const int count = surface.axes.count;
    const int64_t shape = item / (count + 1);
    const auto moved = static_cast<int>(item % (count + 1));
    Descent descent(surface, NoSources());
    for (int axis = 0; axis < count; ++axis) {
      const double last = surface.axes.valueAt(axis, surface.axes.valueCountOf(axis) - 1);
      const double x =
          greater(lesser(sizes[shape * count + axis], last), surface.axes.valueAt(axis, 0));
      found[item * count + axis] = x;
      descent.place(axis, x);
    }
    if (moved == count) {
      walkToPoint(sweeps[shape], item * count);
    } else if (!moveAlong(moved, sweeps[shape], descent, found[item * count + moved])) {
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
      index = greater(surface.childAtMost(node, surface.axes.rankAtMost(axis, x)), node.firstChild);
      if (index + 1 < node.firstChild + node.childCount &&
          !isNearer(valueOf(axis, index), x, valueOf(axis, index + 1))) {
        ++index;
      }
      x = valueOf(axis, index);
    }
  }

  BATCHSCOPE_KERNEL double valueOf(int axis, int32_t index) const {
    return surface.axes.valueAt(axis, surface.nodes[index].rank);
  }

  /// Tries `x` itself, and then the axis's values. Returns whether it has found one that answers.
  BATCHSCOPE_KERNEL bool moveAlong(int axis, int32_t sweep, Descent<NoSources>& descent,
                                   double& x) const {
    const AxisSpans& axes = surface.axes;
    const double start = x;
    int32_t lower = axes.rankAtMost(axis, x);
    int32_t upper = lower + 1;
    for (int tries = 0; tries < mostTries; ++tries) {
      if (PartialEstimate estimate{}; descent.answer(sweep, 0, estimate)) {
        return true;
      }
      const bool hasUpper = upper < axes.valueCountOf(axis);
      if (lower < 0 && !hasUpper) {
        break;
      }
      const bool goesDown = lower >= 0 && (!hasUpper || isNearer(axes.valueAt(axis, lower), start,
                                                                 axes.valueAt(axis, upper)));
      x = axes.valueAt(axis, goesDown ? lower-- : upper++);
      descent.place(axis, x);
    }
    return false;
  }
};

}  // namespace batchscope::profiling
