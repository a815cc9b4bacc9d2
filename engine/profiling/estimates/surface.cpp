#include "engine/profiling/estimates/surface.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "engine/core/error.h"

namespace batchscope::profiling {

ShapeArrays::ShapeArrays(std::span<const SweptShape> shapes, size_t axisCount)
    : sweeps(std::ssize(shapes)), sizes(static_cast<int64_t>(shapes.size() * axisCount)) {
  for (size_t place = 0; place < shapes.size(); ++place) {
    sweeps.writable()[place] = shapes[place].sweep;
    std::copy_n(shapes[place].sizes.begin(), axisCount, sizes.data() + place * axisCount);
  }
}

std::string_view nameOf(BlendRule rule) {
  static constexpr std::array<std::string_view, blendRuleCount> names{
      "linear", "loglog", "sqrt_y", "inverse", "tile64", "tile128"};
  return names.at(static_cast<size_t>(rule));
}

Surface::Surface(const Context& context, const Table& table)
    : Surface(context, table, sweepsOf(table), table.axes) {}

Surface Surface::alongCurves(const Context& context, const Table& table) {
  Sweeps sweeps{.values = std::vector<std::vector<std::string>>(table.curves.size()),
                .ofCurve = std::vector<int32_t>(table.curves.size())};
  std::iota(sweeps.ofCurve.begin(), sweeps.ofCurve.end(), 0);
  return {context, table, std::move(sweeps), {{table.xName}}};
}

Surface::Surface(const Context& context, const Table& table, Sweeps sweeps, std::vector<Axis> axes)
    : table_(&table),
      sweeps_(std::move(sweeps)),
      tellingKeys_(tellingKeysOf(sweeps_)),
      axes_(std::move(axes)) {
  // The tree has a node for each point on each level, and numbers them in 32 bits.
  if (table.pointCount() > INT32_MAX / (mostAxes + 1)) {
    failPastLimit("The table {} has too many rows to be fitted. Narrow it with --where.",
                  table.name);
  }
  gatherPoints();
  const HostArray<int32_t> ranks = rankPoints();
  growTree(ranks);
  fit(context, ranks);
}

void Surface::gatherPoints() {
  points_.reserve(table_->pointCount());
  for (size_t number = 0; number < table_->curves.size(); ++number) {
    const Curve& curve = table_->curves[number];
    for (int64_t place = 0; place < std::ssize(curve.set.points); ++place) {
      MeasuredPoint& point = points_.emplace_back(MeasuredPoint{
          {sweeps_.ofCurve[number]}, curve.set.points[place], curve.set.spreadAt(place)});
      for (size_t axis = 0; axis < axes_.size(); ++axis) {
        point.shape.sizes.at(axis) = axes_[axis].key ? curve.sizes.at(axis) : point.sample.x;
      }
    }
  }
  // Two curves share a shape if they spell a size differently. The earliest row then wins.
  std::ranges::sort(points_, {}, [](const MeasuredPoint& point) {
    return std::tie(point.shape.sweep, point.shape.sizes, point.sample.row);
  });
  points_.erase(std::ranges::unique(points_, {}, &MeasuredPoint::shape).begin(), points_.end());

  for (const MeasuredPoint& point : points_) {
    if (point.shape.sweep == std::ssize(least_)) {
      least_.push_back(point.shape.sizes);
      most_.push_back(point.shape.sizes);
    }
    for (size_t axis = 0; axis < axes_.size(); ++axis) {
      least_.back().at(axis) = std::min(least_.back().at(axis), point.shape.sizes.at(axis));
      most_.back().at(axis) = std::max(most_.back().at(axis), point.shape.sizes.at(axis));
    }
  }
}

HostArray<int32_t> Surface::rankPoints() {
  HostArray<int32_t> ranks(static_cast<int64_t>(points_.size() * axes_.size()));
  std::vector<int64_t> offsets{0};
  std::vector<double> all;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    std::vector<double> values;
    for (const MeasuredPoint& point : points_) {
      if (values.empty() || values.back() != point.shape.sizes.at(axis)) {
        values.push_back(point.shape.sizes.at(axis));
      }
    }
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    for (size_t point = 0; point < points_.size(); ++point) {
      ranks.writable()[point * axes_.size() + axis] = static_cast<int32_t>(
          std::ranges::lower_bound(values, points_[point].shape.sizes.at(axis)) - values.begin());
    }
    all.insert(all.end(), values.begin(), values.end());
    offsets.push_back(std::ssize(all));
  }
  valueOffsets_ = HostArray<int64_t>::copyOf(offsets);
  values_ = HostArray<double>::copyOf(all);
  return ranks;
}

void Surface::growTree(const HostArray<int32_t>& ranks) {
  std::vector<TreeNode> nodes(least_.size());
  std::vector<int32_t> nodeOfPoint(points_.size());
  std::ranges::transform(points_, nodeOfPoint.begin(),
                         [](const MeasuredPoint& point) { return point.shape.sweep; });
  const int64_t axisCount = std::ssize(axes_);
  for (int64_t axis = 0; axis < axisCount; ++axis) {
    for (int32_t point = 0; point < std::ssize(points_); ++point) {
      const int32_t rank = ranks[point * axisCount + axis];
      TreeNode& parent = nodes[nodeOfPoint[point]];
      if (parent.childCount == 0) {
        parent = {parent.rank, static_cast<int32_t>(nodes.size()), 0, rank};
      }
      if (parent.childCount == 0 || nodes.back().rank != rank) {
        const bool goesOn = parent.firstRankOfRun + parent.childCount == rank;
        parent.firstRankOfRun = goesOn ? parent.firstRankOfRun : -1;
        ++parent.childCount;
        nodes.push_back({rank});
      }
      nodeOfPoint[point] = static_cast<int32_t>(nodes.size() - 1);
    }
  }
  nodes_ = HostArray<TreeNode>::copyOf(nodes);
}

void Surface::fit(const Context& context, const HostArray<int32_t>& ranks) {
  const int64_t count = std::ssize(points_);
  HostArray<int32_t> sweeps(count);
  HostArray<float> spreads(2 * count);
  times_ = HostArray<double>(count);
  for (int64_t place = 0; place < count; ++place) {
    const auto& [shape, sample, spread] = points_[place];
    const bool isRepeated = spread.count > 1;
    sweeps[place] = shape.sweep;
    times_[place] = sample.y;
    spreads[2 * place] = isRepeated ? static_cast<float>(std::log(sample.y / spread.low)) : 0;
    spreads[2 * place + 1] = isRepeated ? static_cast<float>(std::log(spread.high / sample.y)) : 0;
  }
  Device& device = context.device;
  const SurfaceFit fitted = fitSurface(device, axesOn(device),
                                       {upload(device, sweeps), upload(device, ranks),
                                        upload(device, times_), upload(device, spreads)});
  fits_ = fitted.axes.download(device);
  doubts_ = fitted.doubts.download(device);
}

std::vector<size_t> Surface::varyingAxes() const {
  std::vector<size_t> varying;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    if (valuesOf(axis).size() > 1) {
      varying.push_back(axis);
    }
  }
  return varying;
}

std::span<const Surface::MeasuredPoint> Surface::pointsOf(int32_t sweep) const {
  return std::ranges::equal_range(points_, sweep, {},
                                  [](const MeasuredPoint& point) { return point.shape.sweep; });
}

std::vector<Assignment> Surface::describe(const SweptShape& shape) const {
  std::vector<Assignment> described;
  for (size_t place = 0; shape.sweep >= 0 && place < tellingKeys_.size(); ++place) {
    const size_t key = tellingKeys_[place];
    const std::string& value = sweeps_.values[shape.sweep][key];
    const auto& tie = sweeps_.tie;
    described.emplace_back(keyName(key), tie && key == tie->key && value == Sweeps::Tie::value
                                             ? fmt::to_string(shape.sizes.at(tie->axis))
                                             : value);
  }
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    const std::span<const double> values = valuesOf(axis);
    if (values.size() > 1 || axes_.size() == 1 || shape.sizes.at(axis) != values.front()) {
      described.emplace_back(axisName(axis), fmt::to_string(shape.sizes.at(axis)));
    }
  }
  return described;
}

AxisValues Surface::axesOn(Device& device) const {
  return {static_cast<int>(axes_.size()), upload(device, valueOffsets_), upload(device, values_)};
}

SurfaceOnDevice Surface::on(Device& device) const {
  return {axesOn(device),
          upload(device, nodes_),
          upload(device, times_),
          {upload(device, fits_), upload(device, doubts_)}};
}

HostArray<ShapeEstimate> Surface::estimate(const Context& context,
                                           const ShapeArrays& shapes) const {
  Device& device = context.device;
  return estimateShapes(device, on(device), shapes.on(device)).download(device);
}

}  // namespace batchscope::profiling
