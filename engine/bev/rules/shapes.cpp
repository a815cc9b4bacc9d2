#include "engine/bev/rules/shapes.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "engine/bev/rules/families.h"
#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::bev {

namespace rules {

constexpr Rule shapeMismatch{
    .id = "bev.shape-mismatch",
    .severity = Severity::Error,
    .when = "A tensor's shape does not fit the grid, the frustum or another tensor.",
    .why = "A kernel trusts the sizes that it is given, and reads past the end or from wrong rows.",
    .advice = "Dump the tensors of one call, and give the bounds and sizes of that model's config.",
};

}  // namespace rules

namespace {

using MaybeMisfit = std::optional<Misfit>;

constexpr double usualDownsample = 16;

/// Pooling takes a product for each point and channel, so a small file with many of both would
/// seem to hang. With no more than this, cells times channels cannot overflow either.
constexpr int64_t mostChannels = 65'536;

bool takeOutNothing(PoolingInput& /*input*/) {
  return false;
}

template <Given PoolingInput::*... Members>
bool takeOut(PoolingInput& input) {
  ((input.*Members = nullptr), ...);
  return input.hasGeometry() || (input.depth && input.ranksBev);
}

constexpr auto takeOutValues =
    takeOut<&PoolingInput::depth, &PoolingInput::feat, &PoolingInput::gradOut,
            &PoolingInput::output, &PoolingInput::gradDepth, &PoolingInput::gradFeat>;
constexpr auto takeOutRanks =
    takeOut<&PoolingInput::ranksDepth, &PoolingInput::ranksFeat, &PoolingInput::ranksBev,
            &PoolingInput::starts, &PoolingInput::lengths>;

Misfit misfitOf(std::string tensor, std::string message, bool (*remedy)(PoolingInput&)) {
  return {{rules::shapeMismatch, std::move(tensor), std::move(message)}, remedy};
}

Misfit misfitOf(const Given& given, std::string_view expected, bool (*remedy)(PoolingInput&)) {
  return misfitOf(given->name,
                  fmt::format("{} is {}, where {} is expected", given->name,
                              shapeText(given->tensor.shape()), expected),
                  remedy);
}

Shape joined(Shape first, const Shape& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Returns the sizes as a shape, and throws Error if it is empty or too large. They come as
/// doubles, in which no product overflows.
Shape checkedSizes(const std::vector<double>& sizes, std::string_view what, std::string_view axes,
                   std::string_view unit, std::string_view madeOf) {
  double product = 1;
  for (const double size : sizes) {
    product *= size;
  }
  if (!(product >= 1)) {
    fail("The {} is empty: {} = {}. Check {}.", what, axes, fmt::join(sizes, ","), madeOf);
  }
  if (product > mostNumbered) {
    failPastLimit("The {} has {:.3g} {} ({} = {}), and the limit is {}. Check {}.", what, product,
                  unit, axes, fmt::join(sizes, ","), grouped(mostNumbered), madeOf);
  }
  return {sizes.begin(), sizes.end()};
}

Grid checkedGrid(const std::vector<double>& sizes, std::string_view madeOf) {
  const Shape shape = checkedSizes(sizes, "grid", "B,Z,Y,X", "cells", madeOf);
  return {shape[0], shape[1], shape[2], shape[3]};
}

Frustum checkedFrustum(const std::vector<double>& sizes, std::string_view madeOf) {
  const Shape shape = checkedSizes(sizes, "frustum", "B,N,D,fH,fW", "points", madeOf);
  return {shape[0], shape[1], shape[2], shape[3], shape[4]};
}

/// Measures the calibration tensors. Findings call each by the first of its possible names,
/// whichever one the dump uses.
MaybeMisfit measureCalibration(const PoolingInput& input, Shape& cameras) {
  const Given& pose = input.poses ? input.poses : input.rotations;
  const Shape& poseShape = pose->tensor.shape();
  if (poseShape.size() != 4) {
    Misfit misfit = misfitOf(pose, input.poses ? "[B, N, 4, 4]" : "[B, N, 3, 3]", takeOutNothing);
    misfit.finding.tensor = "sensor2ego";
    return misfit;
  }
  cameras = {poseShape[0], poseShape[1]};

  struct Expected {
    const char* name;
    Given given;
    Shape shape;
    Shape otherShape;
  };

  const Shape small = joined(cameras, {3, 3});
  const Shape large = joined(cameras, {4, 4});
  const Shape vectors = joined(cameras, {3});
  for (const auto& [name, given, shape, otherShape] :
       std::vector<Expected>{{"sensor2ego", input.poses, large, large},
                             {"sensor2ego", input.rotations, small, small},
                             {"sensor2ego", input.translations, vectors, vectors},
                             {"intrins", input.intrinsics, small, large},
                             {"post_rots", input.imageRotations, small,
                              input.imageRotations == input.imageShifts ? large : small},
                             {"post_trans", input.imageShifts, vectors,
                              input.imageRotations == input.imageShifts ? large : vectors},
                             {"bda", input.augmentation, {cameras[0], 3, 3}, {cameras[0], 4, 4}}}) {
    if (given && given->tensor.shape() != shape && given->tensor.shape() != otherShape) {
      Misfit misfit = misfitOf(given, shapeText(shape), takeOutNothing);
      misfit.finding.tensor = name;
      return misfit;
    }
  }
  return std::nullopt;
}

bool hasDepthRank(const Given& depth) {
  return depth && (depth->tensor.rank() == 4 || depth->tensor.rank() == 5);
}

MaybeMisfit measureGeometry(const PoolingInput& input, Sizes& sizes) {
  Shape cameras;
  if (MaybeMisfit misfit = measureCalibration(input, cameras)) {
    return misfit;
  }
  const auto samples = static_cast<double>(cameras[0]);
  const auto& [x, y, z, depth] = input.bounds;
  sizes.grid = checkedGrid({samples, z.cellCount(), y.cellCount(), x.cellCount()},
                           samples > 0 ? "xbound, ybound and zbound" : "sensor2ego");

  const double downsample = input.downsample.exist() ? input.downsample.values[0] : usualDownsample;
  double rows = std::floor(input.inputSize.values[0] / downsample);
  double columns = std::floor(input.inputSize.values[1] / downsample);
  if (!input.downsample.exist() && hasDepthRank(input.depth)) {
    const Shape& shape = input.depth->tensor.shape();
    rows = static_cast<double>(shape[shape.size() - 2]);
    columns = static_cast<double>(shape.back());
  } else if (!input.downsample.exist() && input.depth) {
    return misfitOf(input.depth, "[B, N, D, fH, fW]", takeOutValues);
  }
  sizes.frustum =
      checkedFrustum({samples, static_cast<double>(cameras[1]), depth.binCount(), rows, columns},
                     cameras[1] > 0 ? "dbound, input_size and downsample" : "sensor2ego");
  return std::nullopt;
}

MaybeMisfit measureWithoutGeometry(const PoolingInput& input, Sizes& sizes) {
  const std::vector<double>& given = input.gridShape.values;
  sizes.grid = checkedGrid({given.begin(), given.begin() + 4}, "bev_feat_shape");
  const int64_t samples = sizes.grid.samples;
  Shape shape = input.depth->tensor.shape();
  if (shape.size() == 4 && shape[0] % samples == 0) {
    shape[0] /= samples;
    shape.insert(shape.begin(), samples);
  }
  if (shape.size() != 5 || shape[0] != samples) {
    return misfitOf(input.depth, fmt::format("[B, N, D, fH, fW] with the grid's B of {}", samples),
                    takeOutValues);
  }
  sizes.frustum = checkedFrustum({shape.begin(), shape.end()}, input.depth->name);
  return std::nullopt;
}

MaybeMisfit measureValues(const PoolingInput& input, Sizes& sizes) {
  if (!input.depth) {
    return std::nullopt;
  }
  const Frustum& frustum = sizes.frustum;
  const Shape leading = input.depth->tensor.rank() == 4 ? Shape{frustum.images()}
                                                        : Shape{frustum.samples, frustum.cameras};
  const Shape depth = joined(leading, {frustum.bins, frustum.rows, frustum.columns});
  if (input.depth->tensor.shape() != depth) {
    return misfitOf(input.depth, shapeText(depth) + " from the calibration, dbound and the sizes",
                    takeOutValues);
  }

  const Shape& feat = input.feat->tensor.shape();
  const bool isUsable = feat.size() == depth.size() && input.feat->tensor.size() > 0;
  const bool isLast =
      isUsable && feat == joined(leading, {frustum.rows, frustum.columns, feat.back()});
  sizes.channels = isUsable ? input.feat->tensor.size() / frustum.pixels() : 0;
  if (!isUsable ||
      (!isLast && feat != joined(leading, {sizes.channels, frustum.rows, frustum.columns}))) {
    return misfitOf(input.feat,
                    fmt::format("[{}, {}, {}, C] or the same with C before the last two",
                                fmt::join(leading, ", "), frustum.rows, frustum.columns),
                    takeOutValues);
  }
  if (sizes.channels > mostChannels) {
    failPastLimit("{} has {}, and the limit is {}. Dump fewer of them.", input.feat->name,
                  counted(sizes.channels, "channel"), grouped(mostChannels));
  }
  sizes.featIsChannelFirst = isLast == input.settings.isOn(swapFeatOption);
  return std::nullopt;
}

/// Returns the cells that the bounds give along z, y and x.
std::array<double, 3> cellCountsOf(const PoolingInput& input) {
  const auto& [x, y, z, depth] = input.bounds;
  return {z.cellCount(), y.cellCount(), x.cellCount()};
}

/// Ranks that were made from coordinates count the points of their shape, and the cells of the
/// bounds.
MaybeMisfit measureCoordinates(const PoolingInput& input, Sizes& sizes) {
  if (!input.coordinates || !input.ranksBev) {
    return std::nullopt;
  }
  const Frustum& frustum = sizes.frustum;
  const Shape expected{frustum.samples, frustum.cameras, frustum.bins,
                       frustum.rows,    frustum.columns, 3};
  if (input.coordinates->tensor.shape() != expected) {
    return misfitOf(input.coordinates, shapeText(expected), takeOutRanks);
  }
  const std::vector<double>& given = input.gridShape.values;
  const std::array cells = cellCountsOf(input);
  if (input.hasGeometry() || std::equal(cells.begin(), cells.end(), given.begin() + 1)) {
    return std::nullopt;
  }
  return misfitOf(input.gridShape.name,
                  fmt::format("{} is {}, where the bounds give Z,Y,X = {}", input.gridShape.name,
                              fmt::join(given, ","), fmt::join(cells, ",")),
                  [](PoolingInput& other) {
                    std::ranges::copy(cellCountsOf(other), other.gridShape.values.begin() + 1);
                    return true;
                  });
}

MaybeMisfit measureGridShape(const PoolingInput& input, Sizes& sizes) {
  const std::vector<double>& given = input.gridShape.values;
  const Grid& grid = sizes.grid;
  const Shape known{grid.samples, grid.z, grid.y, grid.x, sizes.channels};
  std::vector<double> expected(known.begin(), known.end());
  if (!input.feat && given.size() == expected.size()) {
    expected.back() = given.back();
  }
  if (!input.gridShape.exist() || given == expected) {
    return std::nullopt;
  }
  return misfitOf(
      input.gridShape.name,
      fmt::format("{} is {}, where {} B,Z,Y,X,C = {}", input.gridShape.name, fmt::join(given, ","),
                  input.hasGeometry() ? "the bounds and feat give" : "feat gives",
                  fmt::join(expected, ",")),
      [](PoolingInput& other) {
        if (other.hasGeometry()) {
          other.gridShape.values.clear();
        } else {
          const Shape& depth = other.depth->tensor.shape();
          const int64_t pixels = other.depth->tensor.size() / depth[depth.size() - 3];
          const int64_t channels = other.feat->tensor.size() / pixels;
          other.gridShape.values.back() = static_cast<double>(channels);
        }
        return true;
      });
}

MaybeMisfit measureCount(const Given& given, int64_t count, std::string_view like,
                         bool (*remedy)(PoolingInput&)) {
  if (!given || given->tensor.size() == count) {
    return std::nullopt;
  }
  return misfitOf(given->name,
                  fmt::format("{} has {}, where {} has {}", given->name,
                              counted(given->tensor.size(), "element"), like, grouped(count)),
                  remedy);
}

MaybeMisfit measureRanks(const PoolingInput& input, Sizes& /*sizes*/) {
  if (!input.ranksBev) {
    return std::nullopt;
  }
  const int64_t points = input.ranksBev->tensor.size();
  if (points > mostNumbered) {
    failPastLimit("{} lists {}, and the limit is {}. Dump a smaller batch.", input.ranksBev->name,
                  counted(points, "point"), grouped(mostNumbered));
  }
  for (const Given& ranks : {input.ranksDepth, input.ranksFeat}) {
    if (MaybeMisfit misfit = measureCount(ranks, points, input.ranksBev->name, takeOutRanks)) {
      return misfit;
    }
  }
  return input.starts ? measureCount(input.lengths, input.starts->tensor.size(), input.starts->name,
                                     takeOut<&PoolingInput::starts, &PoolingInput::lengths>)
                      : std::nullopt;
}

/// Returns the order of axes that a shape implies, or an empty text if none fits.
std::string orderByShape(const Shape& shape, const Sizes& sizes, bool prefersChannelsLast) {
  const auto& [b, z, y, x] = sizes.grid;
  const int64_t c = sizes.channels;
  if (prefersChannelsLast && shape == Shape{b, z, y, x, c}) {
    return "bzyxc";
  }
  if (shape == Shape{b, c, z, y, x}) {
    return "bczyx";
  }
  if (shape == Shape{b, z * c, y, x} || (b == 1 && shape == Shape{z * c, y, x})) {
    return "bzcyx";
  }
  const bool isLast = shape == Shape{b, z, y, x, c} || shape == Shape{sizes.grid.cells(), c} ||
                      (z == 1 && shape == Shape{b, y, x, c});
  return isLast ? "bzyxc" : "";
}

/// BEVFusion has x before y.
std::string orderOfGridTensor(const Given& given, const PoolingInput& input, Sizes sizes,
                              bool prefersChannelsLast) {
  if (input.isBevFusion) {
    std::swap(sizes.grid.x, sizes.grid.y);
  }
  std::string order = orderByShape(given->tensor.shape(), sizes, prefersChannelsLast);
  return input.isBevFusion && !order.empty() ? order.replace(order.find("yx"), 2, "xy") : order;
}

MaybeMisfit measureGradOut(const PoolingInput& input, Sizes& sizes) {
  if (!input.gradOut) {
    return std::nullopt;
  }
  sizes.gradOrder = input.settings.has(gradOrderOption)
                        ? input.settings.text(gradOrderOption)
                        : orderOfGridTensor(input.gradOut, input, sizes, true);
  const Grid& grid = sizes.grid;
  if (sizes.gradOrder.empty()) {
    return misfitOf(input.gradOut,
                    shapeText({grid.samples, grid.z, grid.y, grid.x, sizes.channels}) +
                        " or another usual layout (--grad-order declares any)",
                    takeOut<&PoolingInput::gradOut>);
  }
  return measureCount(input.gradOut, grid.cells() * sizes.channels, "the grid",
                      takeOut<&PoolingInput::gradOut>);
}

MaybeMisfit measureResults(const PoolingInput& input, Sizes& sizes) {
  if (input.output) {
    sizes.outputOrder = input.settings.has(outputOrderOption)
                            ? input.settings.text(outputOrderOption)
                            : orderOfGridTensor(input.output, input, sizes, false);
    sizes.outputFlip = input.settings.text(outputFlipOption)[0];
  }
  for (MaybeMisfit misfit : {measureCount(input.output, sizes.grid.cells() * sizes.channels,
                                          "the grid", takeOut<&PoolingInput::output>),
                             measureCount(input.gradDepth, sizes.frustum.points(), "depth",
                                          takeOut<&PoolingInput::gradDepth>),
                             measureCount(input.gradFeat, sizes.frustum.pixels() * sizes.channels,
                                          "feat", takeOut<&PoolingInput::gradFeat>)}) {
    if (misfit) {
      return misfit;
    }
  }
  return std::nullopt;
}

}  // namespace

Arrangement Sizes::featArrangement() const {
  return {frustum.pixelGrid(), channels, featIsChannelFirst ? channelsFirst : channelsLast};
}

Arrangement Sizes::depthArrangement() const {
  return {frustum.pixelGrid(), frustum.bins, channelsFirst};
}

Arrangement Sizes::gradOutArrangement() const {
  return {grid, channels, gradOrder};
}

Arrangement Sizes::outputArrangement() const {
  return {grid, channels, outputOrder.empty() ? channelsFirst : outputOrder, outputFlip};
}

std::optional<Misfit> measureInput(const PoolingInput& input, Sizes& sizes) {
  sizes = {};
  for (const auto measure :
       {input.hasGeometry() ? measureGeometry : measureWithoutGeometry, measureValues,
        measureCoordinates, measureGridShape, measureRanks, measureGradOut, measureResults}) {
    if (MaybeMisfit misfit = measure(input, sizes)) {
      return misfit;
    }
  }
  return std::nullopt;
}

Family shapeFamily() {
  return {Stage::Blocking, {{&rules::shapeMismatch, Unit::Nothing}}};
}

}  // namespace batchscope::bev
