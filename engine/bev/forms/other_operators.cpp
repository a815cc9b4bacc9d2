#include "engine/bev/forms/other_operators.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "kernels/bev/geometry.h"
#include "kernels/bev/other_forms.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::bev {
namespace {

Given madeRanks(Device& device, const std::string& name, const Buffer<const int64_t>& values) {
  return std::make_shared<const NamedTensor>(
      NamedTensor{name, Tensor(DType::Int64, {values.size()}, values.download(device))});
}

Given madeValues(const std::string& name, Shape shape, const HostArray<float>& values) {
  return std::make_shared<const NamedTensor>(
      NamedTensor{name, Tensor(DType::Float32, std::move(shape), values)});
}

/// Returns the grid of B, Z, Y and X. Throws Error unless they are whole numbers from 1 on, and the
/// grid has at most `mostNumbered` cells.
Grid gridOfSizes(const std::vector<double>& sizes, std::string_view madeOf) {
  double cells = 1;
  for (const double size : sizes) {
    cells *= size >= 1 && size == std::floor(size) ? size : NAN;
  }
  if (!std::islessequal(cells, mostNumbered)) {
    fail(
        "{} make a grid of B,Z,Y,X = {}. These must be whole numbers from 1 on, with at most {} "
        "cells.",
        madeOf, fmt::join(sizes, ","), grouped(mostNumbered));
  }
  const Shape shape(sizes.begin(), sizes.end());
  return {shape[0], shape[1], shape[2], shape[3]};
}

/// BEVFusion's H counts the cells along x, and its W those along y.
Grid gridOfProducts(const Context& context, const intake::Batch& batch, const PoolingInput& input) {
  if (input.gridShape.values.size() == 5) {
    return gridOfSizes({input.gridShape.values.begin(), input.gridShape.values.end() - 1},
                       "The sizes of bev_feat_shape");
  }
  std::vector<double> sizes;
  for (const char* name : {"B", "D", "W", "H"}) {
    const Numbers stored = storedNumbers(context, batch, name);
    if (stored.values.size() != 1) {
      fail(
          "has x and geom_feats, but no number {}. Dump B, D, H and W too, or give --bev-shape "
          "B,Z,Y,X,C.",
          name);
    }
    sizes.push_back(stored.values.front());
  }
  return gridOfSizes(sizes, "B, D, W and H");
}

void setGridShape(PoolingInput& input, const Grid& grid, int64_t channels) {
  const Shape shape{grid.samples, grid.z, grid.y, grid.x, channels};
  input.gridShape.values.assign(shape.begin(), shape.end());
}

}  // namespace

void takeProducts(const Context& context, const intake::Batch& batch, PoolingInput& input) {
  Device& device = context.device;
  const intake::Field* products = batch.find("x");
  const intake::Field& indices = *batch.find("geom_feats");
  const int64_t points = indices.tensor()->shape()[0];
  if (products == nullptr || products->tensor()->rank() != 2 ||
      products->tensor()->shape()[0] != points || products->tensor()->shape()[1] == 0 ||
      indices.tensor()->shape()[1] != 4) {
    fail(
        "has {} of {} beside {}, where [P, 4] and [P, C] are expected. Dump the arguments of "
        "bev_pool, or name the products with --map x=NAME.",
        indices.origin, shapeText(indices.tensor()->shape()),
        products != nullptr ? products->origin + " of " + shapeText(products->tensor()->shape())
                            : "no x");
  }
  const int64_t channels = products->tensor()->shape()[1];
  const Grid grid = gridOfProducts(context, batch, input);
  requireMemory(grid.samples, 16, "Counting the points of each sample");
  const Buffer<const int64_t> cells =
      cellsOfIndices(device, context.loadWholeNumbers(*indices.tensor()), grid);
  // Indices outside the grid stay in their places, for the rule that reports them.
  const bool areInside = countMarked(device, flagWithin(device, cells, -1, -1), 1) == 0;
  const Sorted sorted =
      areInside ? sortedBy(device, cells) : Sorted{cells, countingUp(device, points)};
  const HostArray<int64_t> counts =
      countInBins(device, cells, grid.cellsPerSample(), grid.samples).download(device);
  HostArray<int64_t> offsets(grid.samples + 1);
  offsets[0] = 0;
  for (int64_t sample = 0; sample < grid.samples; ++sample) {
    offsets[sample + 1] = areInside ? offsets[sample] + counts[sample] : points;
  }
  const int64_t room = std::max<int64_t>(areInside ? std::ranges::max(counts) : points, 1);
  requireMemory(grid.samples * room, 4 * channels + 4, "Laying out the products");
  const LaidOutProducts laidOut =
      layOutProducts(device, toFloat32(device, context.load(*products->tensor())), channels,
                     sorted.indices, uploadSegments(device, offsets), room);

  HostArray<float> ones(grid.samples * room);
  std::ranges::fill(ones.writable(), 1.0F);
  input.products =
      std::make_shared<const NamedTensor>(NamedTensor{products->origin, *products->tensor()});
  input.depth = madeValues(products->origin, {grid.samples, 1, 1, 1, room}, ones);
  input.feat = madeValues(products->origin, {grid.samples, 1, 1, room, channels},
                          laidOut.feat.download(device));
  input.ranksDepth = input.ranksFeat = madeRanks(device, indices.origin, laidOut.pixels);
  input.ranksBev = madeRanks(device, indices.origin, sorted.keys);
  setGridShape(input, grid, channels);
}

void takeCoordinates(const Context& context, const intake::Field& coordinates,
                     PoolingInput& input) {
  Device& device = context.device;
  const Shape& shape = coordinates.tensor()->shape();
  const auto& [x, y, z, depth] = input.bounds;
  if (shape.size() != 6 || shape.back() != 3 || coordinates.tensor()->size() == 0 ||
      coordinates.tensor()->size() / 3 > mostNumbered) {
    fail("{} is {}, where [B, N, D, fH, fW, 3] is expected.", coordinates.origin, shapeText(shape));
  }
  if (!x.exist() || !y.exist() || !z.exist()) {
    fail(
        "has {}, but not the bounds of its grid. Dump grid_config, or give --xbound, --ybound and "
        "--zbound.",
        coordinates.origin);
  }
  const Grid grid = gridOfSizes(
      {static_cast<double>(shape[0]), z.cellCount(), y.cellCount(), x.cellCount()}, "The bounds");
  const Frustum frustum{shape[0], shape[1], shape[2], shape[3], shape[4]};
  const Buffer<const int64_t> cells = cellsOfCoordinates(
      device, toFloat32(device, context.load(*coordinates.tensor())), grid, input.gridFrame());
  static_assert(FrustumMark::kept == 1, "a flag serves as this mark");
  const Ranks ranks = ranksOf(device, frustum, {cells, flagWithin(device, cells, 0, INT64_MAX)});
  input.coordinates =
      std::make_shared<const NamedTensor>(NamedTensor{coordinates.origin, *coordinates.tensor()});
  input.ranksDepth = madeRanks(device, coordinates.origin, ranks.depth);
  input.ranksFeat = madeRanks(device, coordinates.origin, ranks.feat);
  input.ranksBev = madeRanks(device, coordinates.origin, ranks.bev);
  if (!input.gridShape.exist() && input.feat) {
    setGridShape(input, grid, std::max<int64_t>(input.feat->tensor.size() / frustum.pixels(), 1));
  }
}

}  // namespace batchscope::bev
