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

/// The coordinates of a pixel's points are a quadratic in their depth, so all its bins share one
/// ray. The table of rays is [powers, axes, pixels of all images], and measures depth in `reach`es.
struct RayTable {
  static constexpr int rows = 9;

  BATCHSCOPE_KERNEL static int64_t at(int power, int axis, int64_t pixel, int64_t pixels) {
    return (3 * power + axis) * pixels + pixel;
  }
};

struct TraceRay {
  static constexpr int weight = 48;

  RigView rig;
  double reach;
  Span<double> rays;

  BATCHSCOPE_KERNEL void operator()(int64_t pixel) const {
    const int64_t line = quotientOf(pixel, rig.frustum.columns);
    const int64_t image = quotientOf(line, rig.frustum.rows);
    const double u = rig.us[pixel - line * rig.frustum.columns];
    const double v = rig.vs[line - image * rig.frustum.rows];
    // All three are lifted first, as a GPU lacks the registers to divide while it holds a camera.
    const Camera& camera = rig.cameras[image];
    const Vector3 places[] = {camera.lift({u, v, -reach}), camera.lift({u, v, 0}),
                              camera.lift({u, v, reach})};
    const Vector3 behind = rig.frame.coordinatesOf(places[0]);
    const Vector3 start = rig.frame.coordinatesOf(places[1]);
    const Vector3 ahead = rig.frame.coordinatesOf(places[2]);
    fit(pixel, 0, behind.x, start.x, ahead.x);
    fit(pixel, 1, behind.y, start.y, ahead.y);
    fit(pixel, 2, behind.z, start.z, ahead.z);
  }

  /// A ray that is too long to be precise is made to lie on a border, where no ray is trusted.
  BATCHSCOPE_KERNEL void fit(int64_t pixel, int axis, double behind, double start,
                             double ahead) const {
    constexpr double mostCells = 1e9;
    const bool isPrecise = fabs(behind) + fabs(start) + fabs(ahead) < mostCells;
    const int64_t pixels = rays.size() / RayTable::rows;
    rays[RayTable::at(0, axis, pixel, pixels)] = isPrecise ? start : 0;
    rays[RayTable::at(1, axis, pixel, pixels)] = isPrecise ? (ahead - behind) / 2 : 0;
    rays[RayTable::at(2, axis, pixel, pixels)] = isPrecise ? (ahead + behind) / 2 - start : 0;
  }
};

/// A row of the launch is an image at one depth. A point is read off its ray, unless that puts it
/// near the border of a cell. Then it goes through all the camera's steps, so the rounding of the
/// rays decides no cell.
struct PlacePoints {
  static constexpr bool gainsFromAvx512 = true;
  using Lane = Lanes<double, 2>;  ///< so a GPU thread has one point; two would spill registers
  static constexpr int weight = 4;

  RigView rig;
  double reach;
  Span<const double> rays;
  Span<int64_t> cells;
  Span<uint8_t> marks;

  /// Where a point lies along one axis. The flags are integers, so that they are vectorised.
  struct OnAxis {
    uint32_t index;
    int isInside;
    int isBelow;
    int isNearBorder;
  };

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    const int64_t first = item.row * rig.frustum.pixelsPerImage() + item.column;
    const int64_t image = quotientOf(item.row, rig.frustum.bins);
    const int64_t firstPixel = image * rig.frustum.pixelsPerImage() + item.column;
    const double depth = rig.depths[item.row - image * rig.frustum.bins] / reach;
    // With no branch, and with numbers of 32 bits, the whole of this loop is vectorised.
    uint32_t cellsInSample[Width];
    int found[Width];
    int isNearBorder[Width];
    int anyIsNearBorder = 0;
    for (int lane = 0; lane < Width; ++lane) {
      const OnAxis x = follow(firstPixel + lane, 0, depth, rig.grid.x);
      const OnAxis y = follow(firstPixel + lane, 1, depth, rig.grid.y);
      const OnAxis z = follow(firstPixel + lane, 2, depth, rig.grid.z);
      found[lane] = -(x.isInside & y.isInside & z.isInside) &
                    (FrustumMark::kept | FrustumMark::surelyKept |
                     (x.isBelow | y.isBelow | z.isBelow) * FrustumMark::edge);
      cellsInSample[lane] = (z.index * static_cast<uint32_t>(rig.grid.y) + y.index) *
                                static_cast<uint32_t>(rig.grid.x) +
                            x.index;
      isNearBorder[lane] = x.isNearBorder | y.isNearBorder | z.isNearBorder;
      anyIsNearBorder |= isNearBorder[lane];
    }
    const int64_t firstCell = quotientOf(image, rig.frustum.cameras) * rig.grid.cellsPerSample();
    for (int lane = 0; lane < Width; ++lane) {
      cells[first + lane] = found[lane] != 0 ? firstCell + cellsInSample[lane] : -1;
    }
    for (int lane = 0; lane < Width; ++lane) {
      marks[first + lane] = static_cast<uint8_t>(found[lane]);
    }
    for (int lane = 0; anyIsNearBorder != 0 && lane < Width; ++lane) {
      if (isNearBorder[lane] != 0) {
        placeStepByStep(first + lane);
      }
    }
  }

  BATCHSCOPE_KERNEL OnAxis follow(int64_t pixel, int axis, double depth, int64_t size) const {
    const int64_t pixels = rig.frustum.images() * rig.frustum.pixelsPerImage();
    const double onRay = rays[RayTable::at(0, axis, pixel, pixels)] +
                         depth * (rays[RayTable::at(1, axis, pixel, pixels)] +
                                  depth * rays[RayTable::at(2, axis, pixel, pixels)]);
    // What lies far outside is moved to the middle of the nearest cell that is outside.
    const double coordinate = lesser(greater(-1.5, onRay), static_cast<double>(size) + 0.5);
    const auto index = static_cast<int32_t>(coordinate);
    const double least = rig.frame.truncates ? -1 : 0;
    return {static_cast<uint32_t>(index),
            static_cast<int>(coordinate > least) &
                static_cast<int>(coordinate < static_cast<double>(size)),
            static_cast<int>(coordinate < 0),
            static_cast<int>(fabs(fabs(coordinate - index) - 0.5) > 0.5 - 1.1 * borderTolerance)};
  }

  BATCHSCOPE_KERNEL void placeStepByStep(int64_t point) const {
    const Vector3 at = rig.frame.coordinatesOf(rig.lift(rig.frustum.placeOf(point)));
    const Fate fate = rig.fateOf(at);
    if (fate == Fate::Dropped) {
      cells[point] = -1;
      marks[point] = 0;
      return;
    }
    const Vector3 margin{borderTolerance, borderTolerance, borderTolerance};
    const bool isSure =
        rig.frame.holds(at - margin, rig.grid) && rig.frame.holds(at + margin, rig.grid);
    // Inside the grid, the cast gives the index under either way of rounding.
    cells[point] = rig.grid.cellAt({quotientOf(point, rig.frustum.pointsPerSample()),
                                    static_cast<int64_t>(at.z), static_cast<int64_t>(at.y),
                                    static_cast<int64_t>(at.x)});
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
