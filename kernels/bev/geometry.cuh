#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/bev/geometry.h"
#include "kernels/device/intrinsics.cuh"

namespace batchscope::bev {

/// What a kernel sees of a Rig.
struct RigView {
  Frustum frustum;
  Grid grid;
  GridFrame frame;
  Span<const Camera> cameras;
  Span<const double> us;
  Span<const double> vs;
  Span<const double> depths;

  BATCHSCOPE_KERNEL Vector3 lift(const FrustumPlace& place) const {
    return cameras[place.image].lift({us[place.column], vs[place.row], depths[place.bin]});
  }

  BATCHSCOPE_KERNEL Fate fateOf(const Vector3& coordinates) const {
    if (!frame.holds(coordinates, grid)) {
      return Fate::Dropped;
    }
    return coordinates.x < 0 || coordinates.y < 0 || coordinates.z < 0 ? Fate::Edge : Fate::Kept;
  }
};

/// A row of the launch is a row of pixels at one depth.
struct PlacePoints {
  using Lane = double;
  static constexpr int weight = 8;

  RigView rig;
  Span<int64_t> cells;
  Span<uint8_t> marks;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    const int64_t first = item.row * rig.frustum.columns + item.column;
    const FrustumPlace place = rig.frustum.placeOf(first);
    const Camera camera = rig.cameras[place.image];
    Vector3 coordinates[Width];
    for (int lane = 0; lane < Width; ++lane) {
      coordinates[lane] = rig.frame.coordinatesOf(
          camera.lift({rig.us[item.column + lane], rig.vs[place.row], rig.depths[place.bin]}));
    }
    const int64_t sample = place.image / rig.frustum.cameras;
    for (int lane = 0; lane < Width; ++lane) {
      store(first + lane, sample, coordinates[lane]);
    }
  }

  BATCHSCOPE_KERNEL void store(int64_t point, int64_t sample, const Vector3& at) const {
    const Fate fate = rig.fateOf(at);
    if (fate == Fate::Dropped) {
      cells[point] = -1;
      marks[point] = 0;
      return;
    }
    // Inside the grid, the cast gives the index under either way of rounding.
    cells[point] = rig.grid.cellAt({sample, static_cast<int64_t>(at.z), static_cast<int64_t>(at.y),
                                    static_cast<int64_t>(at.x)});
    const Vector3 margin{borderTolerance, borderTolerance, borderTolerance};
    const bool isSure =
        rig.frame.holds(at - margin, rig.grid) && rig.frame.holds(at + margin, rig.grid);
    marks[point] =
        static_cast<uint8_t>(FrustumMark::kept | (fate == Fate::Edge ? FrustumMark::edge : 0) |
                             (isSure ? FrustumMark::surelyKept : 0));
  }
};

struct FindPixels {
  Frustum frustum;
  Span<const int64_t> points;
  Span<int64_t> pixels;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    pixels[index] = frustum.pixelOf(points[index]);
  }
};

struct FlagMisplaced {
  static constexpr int weight = 16;

  RigView rig;
  Span<const int64_t> ranksDepth;
  Span<const int64_t> ranksBev;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    const Vector3 at = rig.frame.coordinatesOf(rig.lift(rig.frustum.placeOf(ranksDepth[point])));
    const GridPlace supplied = rig.grid.placeOf(ranksBev[point]);
    const bool agrees =
        isNear(supplied.x, at.x) && isNear(supplied.y, at.y) && isNear(supplied.z, at.z);
    flags[point] = agrees ? 0 : 1;
  }

  BATCHSCOPE_KERNEL bool isNear(int64_t index, double coordinate) const {
    return static_cast<double>(index) >= rig.frame.indexOf(coordinate - borderTolerance) &&
           static_cast<double>(index) <= rig.frame.indexOf(coordinate + borderTolerance);
  }
};

struct CountInSidePlane {
  static constexpr int weight = 16;

  RigView rig;
  int64_t sample;
  Span<const uint8_t> isOn;
  SidePlane plane;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(int64_t pointOfSample) const {
    FrustumPlace place = rig.frustum.placeOf(pointOfSample);
    if (isOn[place.image] == 0) {
      return;
    }
    place.image += sample * rig.frustum.cameras;
    const Vector3 at = rig.lift(place);
    const double across = sqrt(at.x * at.x + at.y * at.y) / plane.farthest;
    const double up = (at.z - plane.lowest) / (plane.highest - plane.lowest);
    if (across >= 0 && across <= 1 && up >= 0 && up <= 1) {
      const int64_t bin = binOf(up, plane.rows) * plane.columns + binOf(across, plane.columns);
      const auto fate = static_cast<int64_t>(rig.fateOf(rig.frame.coordinatesOf(at)));
      atomically<Atomic::Add>(counts[bin * fateCount + fate], 1);
    }
  }

  BATCHSCOPE_KERNEL static int64_t binOf(double share, int64_t bins) {
    return lesser(static_cast<int64_t>(share * static_cast<double>(bins)), bins - 1);
  }
};

}  // namespace batchscope::bev
