#include "tests/engine/street_case.h"

#include <cmath>
#include <numbers>

namespace batchscope::test {
namespace {

/// Returns a number from -1 to 1 that looks random.
double scatterOf(int64_t index) {
  return std::sin(static_cast<double>(index * index % 1'000'003) * 12.9898);
}

double headingOf(const StreetCase& street, int64_t camera) {
  return street.turn + static_cast<double>(camera) * std::numbers::pi / 2;
}

}  // namespace

StreetCase::StreetCase() : depth(points), feat(cameras * rows * columns * channels) {
  for (int64_t point = 0; point < points; ++point) {
    // Two neighbouring bins make up for each other, so that a pixel's weights sum to 1.
    const int64_t plane = point / (rows * columns);
    const double sway = 0.7 * scatterOf(point - plane % 2 * rows * columns);
    depth[point] = static_cast<float>((plane % 2 == 0 ? 1 + sway : 1 - sway) / bins);
  }
  for (int64_t index = 0; index < std::ssize(feat); ++index) {
    feat[index] = static_cast<float>(1.5 + scatterOf(index + points));
  }
}

Tensor StreetCase::poses(bool areInverted) const {
  Floats values;
  for (int64_t camera = 0; camera < cameras; ++camera) {
    const auto cosine = static_cast<float>(std::cos(headingOf(*this, camera)));
    const auto sine = static_cast<float>(std::sin(headingOf(*this, camera)));
    std::ranges::copy(
        areInverted ? Floats{sine, -cosine, 0, 0, 0, 0, -1, 1.5, cosine, sine, 0, 0, 0, 0, 0, 1}
                    : Floats{sine, 0, cosine, 0, -cosine, 0, sine, 0, 0, -1, 0, 1.5, 0, 0, 0, 1},
        std::back_inserter(values));
  }
  return floatTensor({1, cameras, 4, 4}, values);
}

Tensor StreetCase::intrinsics(float zoom) {
  Floats values;
  for (int64_t camera = 0; camera < cameras; ++camera) {
    values.insert(values.end(), {120 * zoom, 0, 80 * zoom, 0, 120 * zoom, 32 * zoom, 0, 0, 1});
  }
  return floatTensor({1, cameras, 3, 3}, values);
}

std::array<double, 3> StreetCase::placeOf(int64_t point) const {
  const double heading = headingOf(*this, point / (bins * rows * columns));
  const auto ahead = static_cast<double>(1 + point / (rows * columns) % bins);
  const double right =
      (static_cast<double>(point % columns) * 159 / (columns - 1) - 80) / 120 * ahead;
  const double down =
      (static_cast<double>(point / columns % rows) * 63 / (rows - 1) - 32) / 120 * ahead;
  return {
      ahead * (std::cos(heading) + drift * scatterOf(2 * point)) + right * std::sin(heading),
      ahead * (std::sin(heading) + drift * scatterOf(2 * point + 1)) - right * std::cos(heading),
      1.5 - down};
}

int64_t StreetCase::cellOf(int64_t point) const {
  const std::array<double, 3> place = placeOf(point);
  const auto x = static_cast<int64_t>(place[0] + 16);
  const auto y = static_cast<int64_t>(place[1] + 12);
  return x >= 0 && x < sizeX && y >= 0 && y < sizeY ? y * sizeX + x : -1;
}

std::vector<NamedTensor> StreetCase::tensors() const {
  return {{"sensor2ego", poses()},
          {"intrins", intrinsics()},
          {"input_size", tensorOf({2}, {64, 160})},
          {"depth", floatTensor({1, cameras, bins, rows, columns}, depth)},
          {"feat", floatTensor({1, cameras, rows, columns, channels}, feat)}};
}

BevCase StreetCase::ranked() const {
  BevCase pooling{1, cameras, bins, rows, columns, channels, {1, sizeY, sizeX}, depth, feat};
  std::map<int64_t, Ints> pointsOfCells;
  for (int64_t point = 0; point < points; ++point) {
    pointsOfCells[cellOf(point)].push_back(point);
  }
  pointsOfCells.erase(-1);
  for (const auto& [cell, own] : pointsOfCells) {
    pooling.starts.push_back(std::ssize(pooling.ranksBev));
    pooling.lengths.push_back(std::ssize(own));
    for (const int64_t point : own) {
      pooling.ranksDepth.push_back(point);
      pooling.ranksFeat.push_back(pixelOf(point));
      pooling.ranksBev.push_back(cell);
    }
  }
  for (int64_t index = 0; index < sizeX * sizeY * channels; ++index) {
    pooling.gradOut.push_back(static_cast<float>(scatterOf(index + 7)));
  }
  return pooling;
}

Floats withXBeforeY(const Floats& output) {
  constexpr int64_t area = StreetCase::sizeX * StreetCase::sizeY;
  Floats swapped(output.size());
  for (int64_t index = 0; index < std::ssize(output); ++index) {
    const int64_t cell = index % area;
    swapped[index - cell + cell % StreetCase::sizeX * StreetCase::sizeY +
            cell / StreetCase::sizeX] = output[index];
  }
  return swapped;
}

}  // namespace batchscope::test
