#pragma once

// A table, fitted so that it can estimate the time of any shape between its points.

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "engine/core/context.h"
#include "engine/profiling/estimates/sweeps.h"
#include "kernels/profiling/surface.h"

namespace batchscope::profiling {

using AxisSizes = std::array<double, mostAxes>;

/// A place on a surface.
struct SweptShape {
  int32_t sweep = -1;  ///< A shape with the sweep -1 is never answered.
  AxisSizes sizes{};

  bool operator==(const SweptShape&) const = default;
};

/// Many shapes, as the kernels take them.
struct ShapeArrays {
  ShapeArrays(std::span<const SweptShape> shapes, size_t axisCount);

  ShapeArrays(HostArray<int32_t> sweepOfEach, HostArray<double> sizesOfEach)
      : sweeps(std::move(sweepOfEach)), sizes(std::move(sizesOfEach)) {}

  ShapesOnDevice on(Device& device) const {
    return {upload(device, sweeps), upload(device, sizes)};
  }

  HostArray<int32_t> sweeps;
  HostArray<double> sizes;
};

/// Returns a name such as "loglog".
std::string_view nameOf(BlendRule rule);

/// A surface points into its table, which must have a curve, and holds host memory only.
class Surface {
 public:
  struct MeasuredPoint {
    SweptShape shape;
    Sample sample;
    Spread spread;
  };

  /// Fits a table along all its axes.
  Surface(const Context& context, const Table& table);

  /// Fits a table along its curves alone, each of which is then a sweep without keys.
  static Surface alongCurves(const Context& context, const Table& table);

  const Table& table() const { return *table_; }

  const Sweeps& sweeps() const { return sweeps_; }

  const std::string& keyName(size_t key) const { return table_->keyNames[sweeps_.keys[key]]; }

  size_t axisCount() const { return axes_.size(); }

  const std::string& axisName(size_t axis) const { return axes_[axis].name; }

  /// Returns the distinct sizes that the table has on an axis, in rising order.
  std::span<const double> valuesOf(size_t axis) const {
    return {values_.begin() + valueOffsets_[static_cast<int64_t>(axis)],
            values_.begin() + valueOffsets_[static_cast<int64_t>(axis) + 1]};
  }

  /// Returns the axes that have more than one value.
  std::vector<size_t> varyingAxes() const;

  const AxisFit& fitOf(size_t axis) const { return fits_[static_cast<int64_t>(axis)]; }

  /// Returns the smallest and the largest size that a sweep has on an axis.
  std::pair<double, double> spanOf(int32_t sweep, size_t axis) const {
    return {least_[sweep].at(axis), most_[sweep].at(axis)};
  }

  const std::vector<MeasuredPoint>& points() const { return points_; }

  std::span<const MeasuredPoint> pointsOf(int32_t sweep) const;

  const Doubt& doubtOf(int64_t point) const { return doubts_[point]; }

  /// Returns the keys and axes of a shape, but for those that have one value in the whole table.
  std::vector<Assignment> describe(const SweptShape& shape) const;

  SurfaceOnDevice on(Device& device) const;

  HostArray<ShapeEstimate> estimate(const Context& context, const ShapeArrays& shapes) const;

 private:
  Surface(const Context& context, const Table& table, Sweeps sweeps, std::vector<Axis> axes);

  void gatherPoints();
  HostArray<int32_t> rankPoints();
  void growTree(const HostArray<int32_t>& ranks);
  void fit(const Context& context, const HostArray<int32_t>& ranks);
  AxisValues axesOn(Device& device) const;

  const Table* table_;
  Sweeps sweeps_;
  std::vector<size_t> tellingKeys_;
  std::vector<Axis> axes_;
  /// They are sorted by their sweeps, and then by their sizes.
  std::vector<MeasuredPoint> points_;
  std::vector<AxisSizes> least_;
  std::vector<AxisSizes> most_;
  HostArray<int64_t> valueOffsets_;
  HostArray<double> values_;
  HostArray<TreeNode> nodes_;
  HostArray<double> times_;
  HostArray<AxisFit> fits_;
  HostArray<Doubt> doubts_;
};

using SharedSurface = std::shared_ptr<const Surface>;

}  // namespace batchscope::profiling
