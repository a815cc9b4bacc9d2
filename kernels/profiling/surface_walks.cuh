#pragma once

// Two ways from a shape to the measured points that answer it.

#include "kernels/device/intrinsics.cuh"
#include "kernels/profiling/blending.cuh"

namespace batchscope::profiling {

/// SurfaceOnDevice, as a kernel holds it.
struct SurfaceSpans {
  BATCHSCOPE_KERNEL double valueOf(int axis, int32_t node) const {
    return axes.valueAt(axis, nodes[node].rank);
  }

  /// Returns the last child whose value is at most `x`. It is one before the first if none is.
  BATCHSCOPE_KERNEL int32_t childAtMost(const TreeNode& node, int axis, double x) const {
    int32_t low = node.firstChild - 1;
    for (int32_t left = node.childCount + 1; left > 1;) {
      const int32_t half = left / 2;
      low += valueOf(axis, low + half) <= x ? half : 0;
      left -= half;
    }
    return low;
  }

  /// The leaves are the last of the nodes, and stand in the order of their points.
  BATCHSCOPE_KERNEL int32_t pointOfLeaf(int32_t leaf) const {
    return leaf - static_cast<int32_t>(nodes.size() - times.size());
  }

  AxisSpans axes;
  Span<const TreeNode> nodes;
  Span<const double> times;
  Span<const AxisFit> fits;
  Span<const Doubt> doubts;
};

/// Walks down the tree for one shape, and steps over holes. Each level calls the next in one place
/// only, so that the code grows slowly with the depth, and a GPU keeps the walk in registers.
struct Descent {
  template <int Axis = 0>
  BATCHSCOPE_KERNEL bool answers(int32_t node) const {
    if constexpr (Axis < mostAxes) {
      return Axis == surface.axes.count || bracketIn<Axis>(node).upper >= 0;
    } else {
      return true;
    }
  }

  /// Returns the time of a node that answers. The visitor is told of each point, with its weight
  /// and a bit for each axis along which it is blended.
  template <int Axis = 0, class Visitor>
  BATCHSCOPE_KERNEL double timeOf(int32_t node, Visitor& visitor, double weight = 1,
                                  uint32_t blendedAxes = 0) const {
    if constexpr (Axis < mostAxes) {
      if (Axis < surface.axes.count) {
        return timeOfChildren<Axis>(bracketIn<Axis>(node), visitor, weight, blendedAxes);
      }
    }
    const int32_t point = surface.pointOfLeaf(node);
    visitor.visit(point, weight, blendedAxes);
    return surface.times[point];
  }

  const SurfaceSpans& surface;
  Span<const double> sizes;
  int64_t firstSize;

 private:
  /// These are the nearest children that answer on each side, or twice the one that has the size.
  struct Bracket {
    int32_t lower = -1;
    int32_t upper = -1;
  };

  template <int Axis>
  BATCHSCOPE_KERNEL Bracket bracketIn(int32_t index) const {
    const TreeNode node = surface.nodes[index];
    const int32_t end = node.firstChild + node.childCount;
    const int32_t nearest = surface.childAtMost(node, Axis, sizes[firstSize + Axis]);
    int32_t lower = -1;
    for (int32_t child = nearest; child >= node.firstChild && child < end;) {
      const bool isExact = surface.valueOf(Axis, child) == sizes[firstSize + Axis];
      if (!isExact && nearest + 1 == end) {
        break;
      }
      if (!answers<Axis + 1>(child)) {
        child += lower < 0 ? -1 : 1;
      } else if (isExact || lower >= 0) {
        return {isExact ? child : lower, child};
      } else {
        lower = child;
        child = nearest + 1;
      }
    }
    return {};
  }

  template <int Axis, class Visitor>
  BATCHSCOPE_KERNEL double timeOfChildren(Bracket bracket, Visitor& visitor, double weight,
                                          uint32_t blendedAxes) const {
    Between at;
    if (bracket.lower != bracket.upper) {
      at = Between::of(surface.fits[Axis].rule, sizes[firstSize + Axis],
                       surface.valueOf(Axis, bracket.lower), surface.valueOf(Axis, bracket.upper));
      blendedAxes |= 1U << Axis;
    }
    double lowerTime = 0;
    for (int32_t child = bracket.lower;; child = bracket.upper) {
      const double share = child == bracket.lower ? 1 - at.share : at.share;
      const double time = timeOf<Axis + 1>(child, visitor, weight * share, blendedAxes);
      if (child == bracket.upper) {
        return child == bracket.lower ? time : at.timeBetween(lowerTime, time);
      }
      lowerTime = time;
    }
  }
};

/// The cell of the grid around a shape. If all its corners were measured, they are the points that
/// Descent finds. No node is searched here, so a CPU can fetch all corners at once.
template <int Count>
class GridCell {
 public:
  static constexpr int cornerCount = 1 << Count;

  BATCHSCOPE_KERNEL GridCell(const SurfaceSpans& surface, Span<const double> sizes,
                             int64_t firstSize)
      : surface_(surface) {
    placeFrom<0>(sizes, firstSize);
  }

  /// Returns whether all corners were measured. On an axis that is not blended, both are the same.
  BATCHSCOPE_KERNEL bool findCorners(int32_t sweep) {
    corners_[0] = sweep;
    weights_[0] = 1;
    return findCornersFrom<0>();
  }

  BATCHSCOPE_KERNEL uint32_t blendedAxes() const { return blendedAxes_; }

  /// Returns how many distinct points the corners are.
  BATCHSCOPE_KERNEL int32_t pointCount() const { return pointCount_; }

  BATCHSCOPE_KERNEL int32_t pointAt(int corner) const {
    return surface_.pointOfLeaf(corners_[corner]);
  }

  BATCHSCOPE_KERNEL float weightAt(int corner) const { return weights_[corner]; }

  template <int Axis = 0>
  BATCHSCOPE_KERNEL double time(int corner = 0) const {
    if constexpr (Axis == Count) {
      return surface_.times[pointAt(corner)];
    } else {
      return between_[Axis].timeBetween(time<Axis + 1>(2 * corner), time<Axis + 1>(2 * corner + 1));
    }
  }

 private:
  template <int Axis>
  BATCHSCOPE_KERNEL void placeFrom(Span<const double> sizes, int64_t firstSize) {
    const AxisSpans& axes = surface_.axes;
    const double x = sizes[firstSize + Axis];
    const int32_t rank = axes.rankAtMost(Axis, x);
    const double from = axes.valueAt(Axis, rank);
    const bool isBetween = x > from && rank + 1 < axes.valueCountOf(Axis);
    ranks_[Axis] = isBetween || x == from ? rank : -1;
    if (isBetween) {
      between_[Axis] = Between::of(surface_.fits[Axis].rule, x, from, axes.valueAt(Axis, rank + 1));
      blendedAxes_ |= 1U << Axis;
      pointCount_ *= 2;
    }
    if constexpr (Axis + 1 < Count) {
      placeFrom<Axis + 1>(sizes, firstSize);
    }
  }

  /// Replaces each corner by its two children.
  template <int Axis>
  BATCHSCOPE_KERNEL bool findCornersFrom() {
    const auto step = static_cast<int32_t>(blendedAxes_ >> Axis & 1U);
    const auto share = static_cast<float>(between_[Axis].share);
    bool isWhole = true;
    for (int corner = (1 << Axis) - 1; corner >= 0; --corner) {
      const TreeNode node = surface_.nodes[corners_[corner]];
      const int32_t place = ranks_[Axis] - node.firstRankOfRun;
      isWhole &= node.firstRankOfRun >= 0 && place >= 0 && place + step < node.childCount;
      corners_[2 * corner + 1] = node.firstChild + place + step;
      corners_[2 * corner] = node.firstChild + place;
      weights_[2 * corner + 1] = weights_[corner] * share;
      weights_[2 * corner] = weights_[corner] * (1 - share);
    }
    if constexpr (Axis + 1 < Count) {
      return isWhole && findCornersFrom<Axis + 1>();
    } else {
      return isWhole;
    }
  }

  const SurfaceSpans& surface_;
  int32_t corners_[cornerCount] = {};
  float weights_[cornerCount] = {};
  int32_t ranks_[Count] = {};  ///< A size outside all values has the rank -1.
  Between between_[Count] = {};
  uint32_t blendedAxes_ = 0;
  int32_t pointCount_ = 1;
};

}  // namespace batchscope::profiling
