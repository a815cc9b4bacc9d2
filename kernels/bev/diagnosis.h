#pragma once

// These measurements help to explain a wrong result, or to describe a rig. Devices agree exactly.

#include "kernels/bev/camera.h"
#include "kernels/bev/pooling.h"

namespace batchscope::bev {

/// Says how well a supplied result agrees with the reference, in one row of the reference.
struct RowAgreement {
  double product;  ///< It is the dot product of the supplied row and the reference's.
  double square;   ///< It is the dot product of the reference's row with itself.
  int64_t wrong;   ///< It counts the row's channels that are marked as wrong.
};

struct Agreement {
  Buffer<const RowAgreement> rows;
  Buffer<const int64_t> wrongInChannels;
};

/// `supplied` and `marks` have a value for each of the reference's. A value counts as wrong if its
/// mark is at least `leastMark`.
Agreement surveyAgreement(Device& device, const ReferenceSums& reference,
                          Span<const float> supplied, Span<const float> marks, float leastMark);

/// Multiplies the weights of each camera by its factor.
Buffer<const float> scaleCameras(Device& device, Span<const float> depth, const Frustum& frustum,
                                 Span<const float> factors);

/// Takes `cut` points off the end of each interval, and then limits its length to `most`.
Intervals shortened(Device& device, const Intervals& intervals, int64_t cut, int64_t most);

inline constexpr int coverageRings = 5;
inline constexpr int coverageSectors = 8;

/// Counts the columns of the grid by [ring, sector, has points]. Sector 0 is centred on +x, and the
/// later sectors turn toward +y. The last ring takes all that is farther.
Buffer<const int64_t> countCoverage(Device& device, Span<const int64_t> cellsHit, const Grid& grid,
                                    const GridFrame& frame, double ringWidth);

/// Where a camera sees a place: (u·depth, v·depth, depth) = toImage · (place − position).
struct Projection {
  /// Returns (u, v, depth).
  BATCHSCOPE_KERNEL Vector3 of(const Vector3& place) const {
    const Vector3 scaled = toImage * (place - position);
    return {scaled.x / scaled.z, scaled.y / scaled.z, scaled.z};
  }

  Vector3 position;
  Matrix3 toImage;
};

struct SeenPoint {
  float across;  ///< It is a share of the image's width, as `down` is of its height.
  float down;
  float depth;  ///< It is 0 for a point that the camera does not see.
};

/// Returns [cameras, points]. `points` has `width` numbers for each, of which x, y and z come
/// first.
Buffer<const SeenPoint> projectPoints(Device& device, Span<const float> points, int64_t width,
                                      Span<const Projection> cameras, double imageHeight,
                                      double imageWidth);

}  // namespace batchscope::bev
