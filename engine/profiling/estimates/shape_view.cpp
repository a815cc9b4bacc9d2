#include "engine/profiling/estimates/shape_view.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/core/text.h"
#include "engine/profiling/throughput.h"

namespace batchscope::profiling {
namespace {

DrawnAxis drawnAxisOf(const ShapeAnswer& answer, size_t axis) {
  // Beyond this, margins and ticks would overflow.
  constexpr double largest = 1e100;
  constexpr double margin = 0.035;
  const std::span<const double> values = answer.surface->valuesOf(axis);
  const double asked = answer.shape.sizes.at(axis);
  const auto [least, most] = answer.surface->spanOf(answer.shape.sweep, axis);
  const double firstAboveZero = least > 0 ? least : values[values.size() > 1 ? 1 : 0];
  DrawnAxis drawn{
      .axis = axis,
      .isLogarithmic = std::min(asked, firstAboveZero) > 1 / largest && most >= 16 * firstAboveZero,
      .isWhole =
          std::ranges::all_of(values, [](double value) { return value == std::floor(value); })};
  drawn.from = std::min({drawn.isLogarithmic ? firstAboveZero : least, asked, largest});
  drawn.to = std::min(std::max(most, asked), largest);
  if (drawn.from == drawn.to) {
    drawn.from /= 2;
    drawn.to = 2 * drawn.to + 1;
  }
  std::tie(drawn.from, drawn.to) = std::pair(drawn.at(-margin), drawn.at(1 + margin));
  return drawn;
}

Slice sliceThrough(const Context& context, const ShapeAnswer& answer, size_t axis) {
  constexpr int samples = 600;
  const Surface& surface = *answer.surface;
  Slice slice{drawnAxisOf(answer, axis), {answer.shape.sizes.at(axis)}};
  for (int step = 0; step <= samples; ++step) {
    slice.xs.push_back(slice.along.sizeNear(slice.along.at(static_cast<double>(step) / samples)));
  }
  slice.xs.insert(slice.xs.end(), surface.valuesOf(axis).begin(), surface.valuesOf(axis).end());
  std::erase_if(slice.xs, [&](double x) { return x < slice.along.from || x > slice.along.to; });
  std::ranges::sort(slice.xs);
  slice.xs.erase(std::ranges::unique(slice.xs).begin(), slice.xs.end());

  std::vector<SweptShape> shapes(slice.xs.size(), answer.shape);
  for (size_t place = 0; place < shapes.size(); ++place) {
    shapes[place].sizes.at(axis) = slice.xs[place];
  }
  slice.estimates = surface.estimate(context, {shapes, surface.axisCount()});
  return slice;
}

std::vector<HeatMap::Mark> marksOnMap(const ShapeAnswer& answer, const HeatMap& map) {
  const std::span<const Surface::MeasuredPoint> points =
      answer.surface->pointsOf(answer.shape.sweep);
  // On each other axis, the planes that count lie between the sweep's nearest sizes to both sides.
  AxisSizes below;
  AxisSizes above;
  below.fill(-HUGE_VAL);
  above.fill(HUGE_VAL);
  std::vector<size_t> others = answer.surface->varyingAxes();
  std::erase(others, map.across.axis);
  std::erase(others, map.up.axis);
  for (const Surface::MeasuredPoint& point : points) {
    for (const size_t axis : others) {
      const double size = point.shape.sizes.at(axis);
      const double asked = answer.shape.sizes.at(axis);
      below.at(axis) = size <= asked ? std::max(below.at(axis), size) : below.at(axis);
      above.at(axis) = size >= asked ? std::min(above.at(axis), size) : above.at(axis);
    }
  }
  std::map<std::pair<double, double>, bool> isInPlane;
  for (const Surface::MeasuredPoint& point : points) {
    const AxisSizes& sizes = point.shape.sizes;
    const auto isNear = [&](size_t axis) {
      return sizes.at(axis) >= below.at(axis) && sizes.at(axis) <= above.at(axis);
    };
    const auto isAsked = [&](size_t axis) { return sizes.at(axis) == answer.shape.sizes.at(axis); };
    const std::pair place{sizes.at(map.across.axis), sizes.at(map.up.axis)};
    if (std::ranges::all_of(others, isNear) && place.first >= map.across.from &&
        place.second >= map.up.from) {
      isInPlane[place] |= std::ranges::all_of(others, isAsked);
    }
  }
  std::vector<HeatMap::Mark> marks;
  marks.reserve(isInPlane.size());
  for (const auto& [place, isIn] : isInPlane) {
    marks.push_back({place.first, place.second, isIn});
  }
  return marks;
}

/// Returns the other table's estimates of these shapes, or none if it has no such sweep.
HostArray<ShapeEstimate> estimatesOfCounterpart(const Context& context, const Surface& own,
                                                const TablePair& pair,
                                                const std::vector<SweptShape>& shapes) {
  const Curve* counterpart = nullptr;
  for (size_t curve = 0; counterpart == nullptr && curve < pair.curves.size(); ++curve) {
    if (const std::optional<CurvePair>& paired = pair.curves[curve];
        paired && !paired->xs.empty() && own.sweeps().ofCurve[curve] == shapes.front().sweep) {
      counterpart = &pair.other->curves[paired->otherCurve];
    }
  }
  if (counterpart == nullptr) {
    return {};
  }
  const Surface other(context, *pair.other);
  std::vector<SweptShape> theirs(
      shapes.size(),
      {other.sweeps().ofCurve[counterpart - pair.other->curves.data()], counterpart->sizes});
  for (size_t axis = 0; axis < own.axisCount(); ++axis) {
    for (size_t otherAxis = 0; otherAxis < other.axisCount(); ++otherAxis) {
      const bool isSame = lowerCase(own.axisName(axis)) == lowerCase(other.axisName(otherAxis));
      for (size_t place = 0; isSame && place < shapes.size(); ++place) {
        theirs[place].sizes.at(otherAxis) = shapes[place].sizes.at(axis);
      }
    }
  }
  return other.estimate(context, {theirs, other.axisCount()});
}

std::vector<SweptShape> cellsOfMap(const SweptShape& asked, const HeatMap& map) {
  const auto sizeOf = [](const DrawnAxis& axis, int64_t cell, int64_t cells) {
    return axis.sizeNear(axis.at((static_cast<double>(cell) + 0.5) / static_cast<double>(cells)));
  };
  std::vector<SweptShape> shapes(HeatMap::width * HeatMap::height, asked);
  for (int64_t cell = 0; cell < std::ssize(shapes); ++cell) {
    shapes[cell].sizes.at(map.across.axis) =
        sizeOf(map.across, cell % HeatMap::width, HeatMap::width);
    shapes[cell].sizes.at(map.up.axis) = sizeOf(map.up, cell / HeatMap::width, HeatMap::height);
  }
  return shapes;
}

void fillMap(const Context& context, const ShapeAnswer& answer, const TablePair* pair,
             HeatMap& map) {
  const Surface& surface = *answer.surface;
  const std::vector<SweptShape> shapes = cellsOfMap(answer.shape, map);
  const HostArray<ShapeEstimate> estimates =
      surface.estimate(context, {shapes, surface.axisCount()});
  const HostArray<ShapeEstimate> theirs =
      map.quantity == MapQuantity::Ratio && pair != nullptr
          ? estimatesOfCounterpart(context, surface, *pair, shapes)
          : HostArray<ShapeEstimate>();
  const Throughput throughput(surface.table());
  const Curve& curve = surface.table().curves[surface.sweeps().curveOf(answer.shape.sweep)];
  const auto valueOf = [&](int64_t cell) -> double {
    const ShapeEstimate& estimate = estimates[cell];
    switch (map.quantity) {
      case MapQuantity::Throughput:
        return throughput.of(curve, shapes[cell].sizes, estimate.time);
      case MapQuantity::Error:
        return estimate.hasRange() ? estimate.high / estimate.time - 1 : NAN;
      case MapQuantity::Ratio:
        return theirs.empty() || theirs[cell].isMiss() ? NAN : theirs[cell].time / estimate.time;
      case MapQuantity::Time:
        break;
    }
    return estimate.time;
  };
  map.unit = throughput.unit();
  map.values.assign(shapes.size(), NAN);
  map.least = HUGE_VAL;
  for (int64_t cell = 0; cell < estimates.size(); ++cell) {
    if (const double value = estimates[cell].isMiss() ? NAN : valueOf(cell); std::isfinite(value)) {
      map.values[cell] = value;
      map.least = std::min(map.least, value);
      map.most = std::max(map.most, value);
    }
  }
  map.least = std::min(map.least, map.most);
}

/// Returns the one of these axes that has the name, or else `otherwise`.
size_t axisChosen(const Surface& surface, const std::vector<size_t>& axes, const std::string& name,
                  size_t otherwise) {
  const auto named =
      std::ranges::find(axes, name, [&surface](size_t axis) { return surface.axisName(axis); });
  return named != axes.end() ? *named : otherwise;
}

}  // namespace

double DrawnAxis::at(double share) const {
  return isLogarithmic ? std::exp(std::lerp(std::log(from), std::log(to), share))
                       : std::lerp(from, to, share);
}

double DrawnAxis::sizeNear(double size) const {
  return isWhole ? std::round(size) : size;
}

ShapeView viewShape(const Context& context, const SharedSurface& surface,
                    const std::vector<Assignment>& shape, const ViewChoices& choices,
                    const TablePair* pair) {
  ShapeView view{answerShapes(context, {surface}, ShapeQueries(shape)).front()};
  const ShapeAnswer& answer = view.answer;
  if (!answer.isOnSurface()) {
    return view;
  }
  std::vector<size_t> axes = surface->varyingAxes();
  const size_t x = surface->table().xAxis();
  const size_t along =
      axisChosen(*surface, axes, choices.along,
                 axes.empty() || std::ranges::count(axes, x) > 0 ? x : axes.back());
  view.slice = sliceThrough(context, answer, along);
  std::erase(axes, along);
  if (!axes.empty()) {
    HeatMap& map = view.map.emplace(HeatMap{
        view.slice->along, drawnAxisOf(answer, axisChosen(*surface, axes, choices.up, axes.back())),
        choices.quantity});
    fillMap(context, answer, pair, map);
    map.marks = marksOnMap(answer, map);
  }
  return view;
}

}  // namespace batchscope::profiling
