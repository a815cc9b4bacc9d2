#include "tests/engine/bev_case.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "engine/intake/intake.h"
#include "tests/support/random.h"

namespace batchscope::test {
namespace {

Floats anyFloats(int64_t count, int64_t least, int64_t most) {
  std::mt19937 random(anyBetween(0, 1000));
  Floats values(count);
  for (float& value : values) {
    value = static_cast<float>(least + static_cast<int64_t>(random() % (most - least))) / 997;
  }
  return values;
}

/// For values well within float16's range.
float asHalf(float value) {
  const int exponent = std::max(std::ilogb(value), -14) - 10;
  return std::ldexp(std::nearbyint(std::ldexp(value, -exponent)), exponent);
}

using Triple = std::array<double, 3>;

/// Of the top left 3 by 3 of a square matrix.
Triple times(const double* matrix, size_t side, const Triple& vector) {
  Triple product{};
  for (size_t row = 0; row < 3; ++row) {
    product.at(row) = std::inner_product(vector.begin(), vector.end(), matrix + row * side,
                                         side == 4 ? matrix[row * 4 + 3] : 0.0);
  }
  return product;
}

/// For matrices whose last row is 0, 0, 1.
Triple solved(const double* matrix, const Triple& vector) {
  const double x = vector[0] - matrix[2] * vector[2];
  const double y = vector[1] - matrix[5] * vector[2];
  const double determinant = matrix[0] * matrix[4] - matrix[1] * matrix[3];
  return {(x * matrix[4] - y * matrix[1]) / determinant,
          (y * matrix[0] - x * matrix[3]) / determinant, vector[2]};
}

}  // namespace

Floats floatsOf(const Tensor& tensor) {
  return toVector(tensor.bytes(strictContext().progress).as<float>());
}

bev::Computed pooledFor(const std::vector<NamedTensor>& tensors, std::string_view flagWords,
                        Device& device) {
  return bev::computePooling(contextOn(device), batchOfTensors(tensors, flagWords),
                             bev::Output::Tensors);
}

BevCase BevCase::example() {
  return {.depth = {0.25, 0.5, 0.75, 0.5},
          .feat = {4, 8, 2, -6},
          .gradOut = {1, 0, 5, 5, 0, 1},
          .ranksDepth = {0, 1, 2, 3},
          .ranksFeat = {0, 1, 0, 1},
          .ranksBev = {0, 0, 0, 2},
          .starts = {0, 2},
          .lengths = {2, 2}};
}

BevCase BevCase::any() {
  BevCase made{anyBetween(1, 2),
               anyBetween(1, 3),
               anyBetween(1, 4),
               anyBetween(1, 3),
               anyBetween(1, 3),
               anyOf(Ints{1, 3, 4, 17, 31, 80, 170}),
               {anyBetween(1, 2), anyBetween(1, 3), anyBetween(1, 3)}};
  const int64_t cells = made.samples * made.cellsPerSample();
  made.depth = anyFloats(made.pixels() * made.bins, 0, 997);
  made.feat = anyFloats(made.pixels() * made.channels, -3000, 3000);
  made.gradOut = anyFloats(cells * made.channels, -2000, 2000);
  const int64_t points = anyBetween(1, 30);
  for (int64_t point = 0; point < points; ++point) {
    made.ranksDepth.push_back(anyBetween(0, made.pixels() * made.bins - 1));
    made.ranksFeat.push_back(anyBetween(0, made.pixels() - 1));
    made.ranksBev.push_back(point > 0 && oneIn(2) ? made.ranksBev.back()
                                                  : anyBetween(0, cells - 1));
  }
  for (int64_t left = anyBetween(1, 8); left > 0; --left) {
    made.starts.push_back(anyBetween(0, points - 1));
    made.lengths.push_back(anyBetween(0, std::min<int64_t>(points - made.starts.back(), 6)));
  }
  return made;
}

BevCase BevCase::sound() {
  BevCase made{2, 1, 4, 6, 7, 5, {2, 3, 4}};
  made.depth.assign(made.pixels() * made.bins, 0.25);
  for (int64_t index = 0; index < made.pixels() * made.channels; ++index) {
    made.feat.push_back(std::sin(static_cast<float>(index * index)) + 1);
  }
  made.gradOut.assign(made.feat.begin(),
                      made.feat.begin() + 2 * made.cellsPerSample() * made.channels);
  const int64_t pointsPerCell = made.pixels() * made.bins / 2 / made.cellsPerSample();
  for (int64_t point = 0; point < made.pixels() * made.bins; ++point) {
    made.ranksDepth.push_back(point);
    made.ranksFeat.push_back(point / 168 * 42 + point % 42);
    made.ranksBev.push_back(point / pointsPerCell);
    if (point % pointsPerCell == 0) {
      made.starts.push_back(point);
      made.lengths.push_back(pointsPerCell);
    }
  }
  return made;
}

std::vector<NamedTensor> BevCase::tensors() const {
  const auto list = [](const Ints& values) {
    return tensorOf({std::ssize(values)}, values, DType::Int32);
  };
  return {{"depth", floatTensor({samples, cameras, bins, rows, columns}, depth)},
          {"feat", floatTensor({samples, cameras, rows, columns, channels}, feat)},
          {"grad_out", floatTensor({samples, zyx[0], zyx[1], zyx[2], channels}, gradOut)},
          {"ranks_depth", list(ranksDepth)},
          {"ranks_feat", list(ranksFeat)},
          {"ranks_bev", list(ranksBev)},
          {"interval_starts", list(starts)},
          {"interval_lengths", list(lengths)},
          {"bev_feat_shape", list({samples, zyx[0], zyx[1], zyx[2], channels})}};
}

Floats BevCase::output(std::string_view mode, bool isHalf) const {
  std::map<int64_t, Ints> pointsOfCells;
  for (int64_t point = 0; mode == "points" && point < std::ssize(ranksBev); ++point) {
    pointsOfCells[ranksBev[point]].push_back(point);
  }
  for (size_t interval = 0; mode != "points" && interval < starts.size(); ++interval) {
    Ints& points = pointsOfCells[ranksBev[starts[interval]]];
    if (mode == "overwrite" && lengths[interval] > 0) {
      points.clear();
    }
    for (int64_t step = 0; step < lengths[interval]; ++step) {
      points.push_back(starts[interval] + step);
    }
  }
  const auto rounded = [isHalf](float value) { return isHalf ? asHalf(value) : value; };
  Floats sums(samples * channels * cellsPerSample());
  for (const auto& [cell, points] : pointsOfCells) {
    for (int64_t channel = 0; channel < channels; ++channel) {
      float& sum = sums[(cell / cellsPerSample() * channels + channel) * cellsPerSample() +
                        cell % cellsPerSample()];
      for (const int64_t point : points) {
        sum = rounded(sum + rounded(rounded(depth[ranksDepth[point]]) *
                                    rounded(feat[ranksFeat[point] * channels + channel])));
      }
    }
  }
  return sums;
}

Floats BevCase::gradDepth() const {
  Floats grads(depth.size());
  for (size_t point = 0; point < ranksBev.size(); ++point) {
    const float* row = &gradOut[ranksBev[point] * channels];
    grads[ranksDepth[point]] +=
        std::inner_product(row, row + channels, &feat[ranksFeat[point] * channels], 0.0F);
  }
  return grads;
}

Floats BevCase::gradFeat() const {
  Floats grads(feat.size());
  for (size_t point = 0; point < ranksBev.size(); ++point) {
    for (int64_t channel = 0; channel < channels; ++channel) {
      grads[ranksFeat[point] * channels + channel] +=
          depth[ranksDepth[point]] * gradOut[ranksBev[point] * channels + channel];
    }
  }
  return grads;
}

std::map<std::string, Ints> BevCase::offenders() const {
  std::map<std::string, Ints> found;
  const auto note = [&found](const char* rule, bool isBroken, int64_t index) {
    if (isBroken) {
      found[rule].push_back(index);
    }
  };
  std::set<int64_t> begun;
  for (int64_t interval = 0; interval < std::ssize(starts); ++interval) {
    note("interval-empty", lengths[interval] == 0, interval);
    note("cell-split", lengths[interval] > 0 && !begun.insert(ranksBev[starts[interval]]).second,
         interval);
  }
  std::set<int64_t> listed;
  for (int64_t point = 0; point < std::ssize(ranksBev); ++point) {
    int holders = 0;
    bool isMixed = false;
    for (size_t interval = 0; interval < starts.size(); ++interval) {
      if (point >= starts[interval] && point < starts[interval] + lengths[interval]) {
        ++holders;
        isMixed = isMixed || ranksBev[starts[interval]] != ranksBev[point];
      }
    }
    const int64_t image = ranksDepth[point] / (bins * rows * columns);
    note("interval-gap", holders == 0, point);
    note("interval-overlap", holders > 1, point);
    note("interval-mixed-cells", isMixed, point);
    note("ranks-unsorted", point > 0 && ranksBev[point] < ranksBev[point - 1], point);
    note("depth-rank-repeated", !listed.insert(ranksDepth[point]).second, point);
    note("feat-rank-mismatch",
         ranksFeat[point] != image * rows * columns + ranksDepth[point] % (rows * columns), point);
    note("sample-crossing", ranksBev[point] / cellsPerSample() != image / cameras, point);
  }
  return found;
}

RigCase RigCase::any() {
  // Irrational factors keep the points off the borders of cells.
  const auto about = [](double centre, double spread) {
    return centre + spread * std::sin(static_cast<double>(anyBetween(1, 9999)));
  };
  RigCase made{.samples = anyBetween(1, 2), .cameras = anyBetween(1, 3), .floors = oneIn(2)};
  for (int64_t image = 0; image < made.samples * made.cameras; ++image) {
    const double heading = about(0, 3.2);
    const double sine = std::sin(heading);
    const double cosine = std::cos(heading);
    made.poses.insert(made.poses.end(), {sine, 0, cosine, about(0, 2), -cosine, 0, sine,
                                         about(0, 1), 0, -1, 0, about(1.5, 0.3), 0, 0, 0, 1});
    made.intrinsics.insert(made.intrinsics.end(), {about(150, 30), 0, about(90, 9), 0,
                                                   about(150, 30), about(40, 9), 0, 0, 1});
    made.imageRotations.insert(
        made.imageRotations.end(),
        {about(0.5, 0.1), about(0, 0.05), 0, about(0, 0.05), about(0.5, 0.1), 0, 0, 0, 1});
    made.imageShifts.insert(made.imageShifts.end(), {about(0, 9), about(0, 9), 0});
  }
  for (int64_t sample = 0; sample < made.samples; ++sample) {
    const double turn = about(0, 0.4);
    made.augmentation.insert(
        made.augmentation.end(),
        {std::cos(turn), -std::sin(turn), 0, about(0, 1), std::sin(turn), std::cos(turn), 0,
         about(0, 1), 0, 0, 1.05, about(0, 0.5), 0, 0, 0, 1});
  }
  return made;
}

std::vector<NamedTensor> RigCase::tensors() const {
  const auto stored = [](Shape shape, const Numbers& values) {
    return Tensor(DType::Float64, std::move(shape), HostArray<double>::copyOf(values));
  };
  return {{"sensor2ego", stored({samples, cameras, 4, 4}, poses)},
          {"intrins", stored({samples, cameras, 3, 3}, intrinsics)},
          {"post_rots", stored({samples, cameras, 3, 3}, imageRotations)},
          {"post_trans", stored({samples, cameras, 3}, imageShifts)},
          {"bda", stored({samples, 4, 4}, augmentation)}};
}

std::string RigCase::flagWords() const {
  return std::string(
             "--xbound -12,12,2 --ybound -9,9,1.5 --zbound -1,3,2 --dbound 1,15,2 --input-size "
             "48,80 --edge ") +
         (floors ? "floor" : "trunc");
}

std::vector<std::pair<int64_t, int64_t>> RigCase::points() const {
  constexpr int64_t pointsPerImage = int64_t{7} * 3 * 5;
  std::vector<std::pair<int64_t, int64_t>> kept;
  for (int64_t point = 0; point < samples * cameras * pointsPerImage; ++point) {
    const int64_t image = point / pointsPerImage;
    const int64_t row = point / 5 % 3;
    const int64_t bin = point / 15 % 7;
    const Triple raw = solved(&imageRotations[image * 9],
                              {static_cast<double>(point % 5) * 79 / 4 - imageShifts[image * 3],
                               static_cast<double>(row) * 47 / 2 - imageShifts[image * 3 + 1],
                               static_cast<double>(1 + 2 * bin)});
    const Triple inCamera =
        solved(&intrinsics[image * 9], {raw[0] * raw[2], raw[1] * raw[2], raw[2]});
    const Triple at =
        times(&augmentation[image / cameras * 16], 4, times(&poses[image * 16], 4, inCamera));
    const auto index = [this](double cells) {
      return static_cast<int64_t>(floors ? std::floor(cells) : cells);
    };
    const int64_t x = index((at[0] + 12) / 2);
    const int64_t y = index((at[1] + 9) / 1.5);
    const int64_t z = index((at[2] + 1) / 2);
    if (std::min({x, y, z}) >= 0 && x < 12 && y < 12 && z < 2) {
      kept.emplace_back(((image / cameras * 2 + z) * 12 + y) * 12 + x, point);
    }
  }
  std::ranges::sort(kept);
  return kept;
}

}  // namespace batchscope::test
