// Four cameras on a car, and what a user's code pools from them. It shares no code with the
// product.
#pragma once

#include <array>

#include "tests/engine/bev_case.h"

namespace batchscope::test {

/// The images are 64 high and 160 wide. The grid has 32 cells along x and 24 along y, each of 1 m.
struct StreetCase {
  static constexpr int64_t cameras = 4;
  static constexpr int64_t bins = 16;
  static constexpr int64_t rows = 4;
  static constexpr int64_t columns = 20;
  static constexpr int64_t channels = 4;
  static constexpr int64_t sizeX = 32;
  static constexpr int64_t sizeY = 24;
  static constexpr int64_t points = cameras * bins * rows * columns;
  static constexpr const char* bounds =
      "--xbound -16,16,1 --ybound -12,12,1 --zbound -10,10,20 --dbound 1,17,1";

  StreetCase();

  /// Returns [1, cameras, 4, 4]. The first camera looks along +x, unless the rig is turned.
  Tensor poses(bool areInverted = false) const;
  static Tensor intrinsics(float zoom = 1);

  /// Returns x, y and z of a frustum point.
  std::array<double, 3> placeOf(int64_t point) const;

  /// Returns y * sizeX + x, or -1 outside the grid.
  int64_t cellOf(int64_t point) const;

  static int64_t pixelOf(int64_t point) {
    return point / (bins * rows * columns) * rows * columns + point % (rows * columns);
  }

  /// Returns the calibration, input_size, depth and feat under BEVDet's names.
  std::vector<NamedTensor> tensors() const;

  /// Returns the pooling as a case with sound ranks and intervals.
  BevCase ranked() const;

  /// Returns [1, channels, 1, y, x].
  Floats output() const { return ranked().output("add"); }

  double turn = 0.013;  ///< The whole rig is turned left by this angle.
  double drift = 0;     ///< The user's code moves each point by up to this share of its distance.
  Floats depth;
  Floats feat;
};

/// Swaps x and y of an output.
Floats withXBeforeY(const Floats& output);

}  // namespace batchscope::test
