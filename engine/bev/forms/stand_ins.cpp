#include "engine/bev/forms/stand_ins.h"

#include <algorithm>
#include <cmath>

#include "engine/pixels/pixels.h"

namespace batchscope::bev {
namespace {

using Bounds = std::array<std::array<double, 3>, 4>;

/// These are in the order of the choices of --bev-grid.
constexpr std::array<Bounds, detail::commonGrids.size()> boundsOfCommonGrids{{
    {{{-51.2, 51.2, 0.8}, {-51.2, 51.2, 0.8}, {-5, 3, 8}, {1, 60, 1}}},
    {{{-54, 54, 0.3}, {-54, 54, 0.3}, {-10, 10, 20}, {1, 60, 0.5}}},
    {{{-50, 50, 0.5}, {-50, 50, 0.5}, {-10, 10, 20}, {4, 45, 1}}},
    {{{-40, 40, 0.4}, {-40, 40, 0.4}, {-1, 5.4, 0.4}, {1, 45, 0.5}}},
    {{{-15, 15, 0.3}, {-30, 30, 0.3}, {-10, 10, 20}, {1, 35, 0.5}}},
}};

/// Returns twice the first camera's principal point, which lies near the middle of a whole image.
std::vector<double> imageSizeByIntrinsics(const Context& context, const Tensor& intrinsics) {
  constexpr double leastSide = 32;
  constexpr double mostSide = 8192;
  const int64_t side = intrinsics.rank() >= 2 ? intrinsics.shape().back() : 0;
  if (side < 3 || side > 4 || intrinsics.size() < 3 * side) {
    return {};
  }
  const HostArray<double> matrix = context.realsOnHost(intrinsics.part(0, 3 * side));
  const std::vector size{std::round(2 * matrix[side + 2]), std::round(2 * matrix[2])};
  return std::ranges::all_of(size,
                             [](double each) { return each >= leastSide && each <= mostSide; })
             ? size
             : std::vector<double>();
}

}  // namespace

void addStandIns(const Context& context, PoolingInput& input) {
  if (const auto layout =
          input.photos ? pixels::stackLayoutOf(input.photos->tensor.shape()) : std::nullopt;
      layout && !input.inputSize.exist()) {
    input.inputSize.values = {static_cast<double>(layout->height),
                              static_cast<double>(layout->width)};
  }
  const bool isAlone = input.intrinsics && !input.depth && !input.ranksBev &&
                       !input.settings.isOn(rebuildOption) &&
                       std::ranges::none_of(input.bounds, &Bound::exist);
  const auto* chosen =
      std::ranges::find(detail::commonGrids, input.settings.text(commonGridOption));
  if (chosen == detail::commonGrids.end() && !isAlone) {
    return;
  }
  const size_t grid =
      chosen != detail::commonGrids.end() ? chosen - detail::commonGrids.begin() : 0;
  for (size_t axis = 0; axis < input.bounds.size(); ++axis) {
    if (Bound& bound = input.bounds.at(axis); !bound.exist()) {
      const std::array<double, 3>& values = boundsOfCommonGrids.at(grid).at(axis);
      bound.values.assign(values.begin(), values.end());
      bound.areFloat64 = false;
      input.standInGrid = detail::commonGrids.at(grid);
    }
  }
  if (!input.inputSize.exist() && input.intrinsics && !input.depth && !input.imageRotations) {
    input.inputSize.values = imageSizeByIntrinsics(context, input.intrinsics->tensor);
    input.isSizeGuessed = true;
  }
}

}  // namespace batchscope::bev
