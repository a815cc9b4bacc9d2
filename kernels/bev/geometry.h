#pragma once

// Ranks from calibration. Devices agree exactly.

#include <cstdint>

#include "kernels/bev/camera.h"
#include "kernels/bev/ranks.h"

namespace batchscope::bev {

/// The cameras and the grid, in host memory.
struct Rig {
  Frustum frustum;
  Grid grid;
  GridFrame frame;
  HostArray<Camera> cameras;  ///< one for each image
  HostArray<double> us;       ///< of each column of features, in the input image
  HostArray<double> vs;       ///< of each row
  HostArray<double> depths;   ///< of each bin

  Vector3 lift(const FrustumPlace& place) const {
    return cameras[place.image].lift({us[place.column], vs[place.row], depths[place.bin]});
  }
};

struct FrustumMark {
  static constexpr uint8_t kept = 1;
  static constexpr uint8_t edge = 2;        ///< kept, though it lies below a lower bound
  static constexpr uint8_t surelyKept = 4;  ///< however an implementation rounds
};

/// An entry for each frustum point.
struct PlacedPoints {
  Buffer<const int64_t> cells;  ///< -1 outside the grid
  Buffer<const uint8_t> marks;
};

PlacedPoints placePoints(Device& device, const Rig& rig);

/// The kept points, by cell and then by their own number.
Ranks ranksOf(Device& device, const Frustum& frustum, const PlacedPoints& placed);

/// 1 for each point whose cell is not the one that the rig gives it, even nearly. Rounding may have
/// moved a point by the border's tolerance, and by the share `drift` of its distance.
Buffer<const uint8_t> flagMisplaced(Device& device, const Rig& rig, const Ranks& ranks,
                                    double drift = 0);

/// Lists each point that such rounding may put into one cell or another, once for each of those
/// cells that the grid has.
Ranks candidatesOnBorders(Device& device, const Rig& rig, double drift);

/// The plane of range against height, cut into bins.
struct SidePlane {
  double farthest = 1;
  double lowest = 0;
  double highest = 1;
  int64_t columns = 1;
  int64_t rows = 1;
};

enum class Fate : uint8_t { Kept, Edge, Dropped };

inline constexpr int fateCount = 3;

/// How many points of each fate lie in each bin, as [rows, columns, fates]. It counts the cameras
/// of one sample for which `isOn` is not 0.
Buffer<const int64_t> countInSidePlane(Device& device, const Rig& rig, int64_t sample,
                                       Span<const uint8_t> isOn, const SidePlane& plane);

}  // namespace batchscope::bev
