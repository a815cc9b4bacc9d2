#include "engine/profiling/estimates/misses.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

namespace batchscope::profiling {
namespace {

double distanceOfShapes(const SweptShape& a, const SweptShape& b) {
  double sum = 0;
  for (size_t axis = 0; axis < a.sizes.size(); ++axis) {
    sum += std::abs(std::log1p(a.sizes.at(axis)) - std::log1p(b.sizes.at(axis)));
  }
  return sum;
}

void keepNearest(ShapeAnswer& miss) {
  constexpr size_t mostNearShapes = 3;
  std::vector<NearShape>& nearest = miss.nearest;
  std::ranges::sort(nearest, {}, [&miss](const NearShape& near) {
    return std::pair(distanceOfShapes(near.shape, miss.shape), near.shape.sizes);
  });
  nearest.erase(std::ranges::unique(nearest, {}, &NearShape::shape).begin(), nearest.end());
  nearest.resize(std::min(nearest.size(), mostNearShapes));
}

}  // namespace

void findNearShapes(Device& device, const SurfaceOnDevice& surface,
                    std::span<ShapeAnswer* const> misses) {
  const int64_t axes = surface.axes.count;
  std::vector<SweptShape> starts;
  starts.reserve(misses.size());
  HostArray<int32_t> sweeps(std::ssize(misses) * (axes + 1));
  for (const ShapeAnswer* miss : misses) {
    std::fill_n(sweeps.data() + std::ssize(starts) * (axes + 1), axes + 1, miss->shape.sweep);
    SweptShape& start = starts.emplace_back(miss->shape);
    for (int64_t axis = 0; axis < axes; ++axis) {
      const auto [least, most] = miss->surface->spanOf(start.sweep, axis);
      start.sizes.at(axis) = std::clamp(start.sizes.at(axis), least, most);
    }
  }
  const Buffer<const double> found =
      findAnswerable(device, surface, ShapeArrays(starts, axes).on(device));
  const HostArray<ShapeEstimate> estimates =
      estimateShapes(device, surface, {upload(device, sweeps), found}).download(device);
  const HostArray<double> sizes = found.download(device);
  for (int64_t item = 0; item < estimates.size(); ++item) {
    if (!estimates[item].isMiss()) {
      NearShape& near = misses[item / (axes + 1)]->nearest.emplace_back(
          NearShape{{sweeps[item]}, estimates[item]});
      std::copy_n(sizes.begin() + item * axes, axes, near.shape.sizes.begin());
    }
  }
  for (ShapeAnswer* miss : misses) {
    keepNearest(*miss);
  }
}

Refusal refusalOfSizes(const ShapeAnswer& miss) {
  const Surface& surface = *miss.surface;
  Refusal refusal{Refusal::Reason::OutOfRange};
  for (size_t axis = 0; axis < surface.axisCount(); ++axis) {
    const double size = miss.shape.sizes.at(axis);
    if (const auto [least, most] = surface.spanOf(miss.shape.sweep, axis);
        size < least || size > most) {
      refusal.column = refusal.column.empty() ? surface.axisName(axis) : refusal.column;
      refusal.message += fmt::format(
          "The axis {} is {}, and was measured only {}. ", surface.axisName(axis), numberText(size),
          least == most ? "at " + numberText(least)
                        : fmt::format("from {} to {}", numberText(least), numberText(most)));
    }
  }
  if (refusal.message.empty()) {
    std::vector<std::string> axes;
    for (const size_t axis : surface.varyingAxes()) {
      const auto moves = [&](const NearShape& near) {
        return near.shape.sizes.at(axis) != miss.shape.sizes.at(axis);
      };
      if (miss.nearest.empty() || std::ranges::any_of(miss.nearest, moves)) {
        axes.push_back(surface.axisName(axis));
      }
      if (refusal.column.empty() && !miss.nearest.empty() && moves(miss.nearest.front())) {
        refusal.column = surface.axisName(axis);
      }
    }
    refusal.reason = Refusal::Reason::UnmeasuredRegion;
    refusal.message = fmt::format(
        "Each size is within the table, but with the others, no rows lie on both sides of its {}. ",
        fmt::join(axes, " or "));
  }
  refusal.message += "Nothing is extrapolated.";
  return refusal;
}

}  // namespace batchscope::profiling
