#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/bev/geometry.h"
#include "kernels/device/intrinsics.cuh"

namespace batchscope::bev {

/// What a kernel sees of a Rig.
struct RigView {
  struct Box {
    Vector3 low;
    Vector3 high;
  };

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

  /// Returns the least and the most index on each axis that rounding may give a point. They are not
  /// held within the grid.
  BATCHSCOPE_KERNEL Box indicesOf(int64_t point, double drift) const {
    constexpr double mostCells = 2;
    const Vector3 place = lift(frustum.placeOf(point));
    const Vector3 at = frame.coordinatesOf(place);
    const double metres = drift * sqrt(place.dot(place));
    const auto reach = [=](double step) {
      return borderTolerance + lesser(mostCells, metres / step);
    };
    const Vector3 margin{reach(frame.step.x), reach(frame.step.y), reach(frame.step.z)};
    const auto indexOf = [this](const Vector3& each) {
      return Vector3{frame.indexOf(each.x), frame.indexOf(each.y), frame.indexOf(each.z)};
    };
    return {indexOf(at - margin), indexOf(at + margin)};
  }

  BATCHSCOPE_KERNEL Fate fateOf(const Vector3& coordinates) const {
    if (!frame.holds(coordinates, grid)) {
      return Fate::Dropped;
    }
    return coordinates.x < 0 || coordinates.y < 0 || coordinates.z < 0 ? Fate::Edge : Fate::Kept;
  }
};

/// A row of the launch is an image at one depth.
struct PlacePoints {
  static constexpr bool gainsFromAvx512 = true;
  using Lane = Lanes<double, 2>;  ///< so a GPU thread has one point; two would spill registers
  static constexpr int weight = 8;

  RigView rig;
  Span<const double> usOfPixels;
  Span<const double> vsOfPixels;
  Span<int64_t> cells;
  Span<uint8_t> marks;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    const int64_t first = item.row * rig.frustum.pixelsPerImage() + item.column;
    const int64_t image = quotientOf(item.row, rig.frustum.bins);
    const Camera& camera = rig.cameras[image];
    const double depth = rig.depths[item.row - image * rig.frustum.bins];
    // With no branch, and with numbers of 32 bits, the whole of this loop is vectorised.
    int32_t cellsInSample[Width];
    int32_t found[Width];
    for (int lane = 0; lane < Width; ++lane) {
      const Vector3 seen{usOfPixels[item.column + lane], vsOfPixels[item.column + lane], depth};
      const Vector3 at = rig.frame.coordinatesOf(camera.lift(seen));
      const Vector3 margin{borderTolerance, borderTolerance, borderTolerance};
      const int kept = holds(at, at);
      const int isEdge = flagOf(at.x < 0) | flagOf(at.y < 0) | flagOf(at.z < 0);
      found[lane] = -kept & (FrustumMark::kept | isEdge * FrustumMark::edge |
                             holds(at - margin, at + margin) * FrustumMark::surelyKept);
      cellsInSample[lane] = (indexOf(at.z, rig.grid.z) * static_cast<int32_t>(rig.grid.y) +
                             indexOf(at.y, rig.grid.y)) *
                                static_cast<int32_t>(rig.grid.x) +
                            indexOf(at.x, rig.grid.x);
    }
    const int64_t firstCell = quotientOf(image, rig.frustum.cameras) * rig.grid.cellsPerSample();
    for (int lane = 0; lane < Width; ++lane) {
      cells[first + lane] = found[lane] != 0 ? firstCell + cellsInSample[lane] : -1;
    }
    for (int lane = 0; lane < Width; ++lane) {
      marks[first + lane] = static_cast<uint8_t>(found[lane]);
    }
  }

  BATCHSCOPE_KERNEL static int flagOf(bool condition) { return static_cast<int>(condition); }

  /// 1 if GridFrame::holds all from one corner to the other.
  BATCHSCOPE_KERNEL int holds(const Vector3& low, const Vector3& high) const {
    // The double next above -1.
    const double least = rig.frame.truncates ? -1 + 0x1p-53 : 0;
    return flagOf(low.x >= least) & flagOf(high.x < static_cast<double>(rig.grid.x)) &
           flagOf(low.y >= least) & flagOf(high.y < static_cast<double>(rig.grid.y)) &
           flagOf(low.z >= least) & flagOf(high.z < static_cast<double>(rig.grid.z));
  }

  /// Inside the grid, the cast gives the index under either way of rounding.
  BATCHSCOPE_KERNEL static int32_t indexOf(double coordinate, int64_t size) {
    return static_cast<int32_t>(lesser(greater(0.0, coordinate), static_cast<double>(size - 1)));
  }
};

struct FindPixels {
  Frustum frustum;
  Span<const int64_t> points;
  Span<int64_t> pixels;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const auto point = static_cast<int32_t>(points[index]);
    const auto perImage = static_cast<int32_t>(frustum.pixelsPerImage());
    const int32_t plane = quotientThroughDouble(point, perImage);
    const int32_t image = quotientThroughDouble(plane, static_cast<int32_t>(frustum.bins));
    pixels[index] = point - (plane - image) * perImage;
  }

  /// It is exact for 32 bits, and unlike a division of integers it is vectorised.
  BATCHSCOPE_KERNEL static int32_t quotientThroughDouble(int32_t value, int32_t divisor) {
    return static_cast<int32_t>(static_cast<double>(value) / divisor);
  }
};

struct FlagMisplaced {
  static constexpr int weight = 16;

  RigView rig;
  Span<const int64_t> ranksDepth;
  Span<const int64_t> ranksBev;
  double drift;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    const auto [low, high] = rig.indicesOf(ranksDepth[point], drift);
    const GridPlace supplied = rig.grid.placeOf(ranksBev[point]);
    const bool agrees = isWithin(supplied.x, low.x, high.x) &&
                        isWithin(supplied.y, low.y, high.y) && isWithin(supplied.z, low.z, high.z);
    flags[point] = agrees ? 0 : 1;
  }

  BATCHSCOPE_KERNEL static bool isWithin(int64_t index, double low, double high) {
    return static_cast<double>(index) >= low && static_cast<double>(index) <= high;
  }
};

/// The cells of the grid that rounding may give a point. There are none if it has only one choice.
struct Candidates {
  struct Axis {
    BATCHSCOPE_KERNEL Axis(double low, double high, int64_t size) {
      if (high >= 0 && low < static_cast<double>(size)) {
        first = static_cast<int64_t>(greater(low, 0.0));
        count = static_cast<int64_t>(lesser(high, static_cast<double>(size - 1))) - first + 1;
      }
    }

    int64_t first = 0;
    int64_t count = 0;
  };

  BATCHSCOPE_KERNEL Candidates(const RigView::Box& box, const Grid& grid)
      : x(box.low.x, box.high.x, grid.x),
        y(box.low.y, box.high.y, grid.y),
        z(box.low.z, box.high.z, grid.z),
        count(box.low.x < box.high.x || box.low.y < box.high.y || box.low.z < box.high.z
                  ? x.count * y.count * z.count
                  : 0) {}

  Axis x;
  Axis y;
  Axis z;
  int64_t count;
};

/// Runs over the frustum points, and once more, which leaves room for the total.
struct CountCandidates {
  static constexpr int weight = 16;

  RigView rig;
  double drift;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    counts[point] =
        point + 1 < counts.size() ? Candidates(rig.indicesOf(point, drift), rig.grid).count : 0;
  }
};

struct ListCandidate {
  static constexpr int weight = 16;

  RigView rig;
  double drift;
  Span<int64_t> points;
  Span<int64_t> pixels;
  Span<int64_t> cells;

  BATCHSCOPE_KERNEL void operator()(RaggedItem item) const {
    const Candidates all(rig.indicesOf(item.segment, drift), rig.grid);
    const GridPlace nth = Grid{1, all.z.count, all.y.count, all.x.count}.placeOf(item.place);
    points[item.index] = item.segment;
    pixels[item.index] = rig.frustum.pixelOf(item.segment);
    cells[item.index] =
        rig.grid.cellAt({item.segment / rig.frustum.pointsPerSample(), all.z.first + nth.z,
                         all.y.first + nth.y, all.x.first + nth.x});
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
