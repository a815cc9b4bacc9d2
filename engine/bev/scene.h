#pragma once

// What a dump shows of the world besides the pooling: photos, lidar points and boxes.

#include "engine/bev/bev_view.h"
#include "engine/pixels/pixels.h"

namespace batchscope::bev {

/// The corners of a box: first the four around its bottom, starting with the two at its front, and
/// then those of its top.
using BoxCorners = std::array<Vector3, 8>;

/// The scene of one sample. Whatever the dump lacks is left empty.
struct Scene {
  int64_t pointCount() const { return points.size() / pointWidth; }

  std::vector<pixels::Frame> photos;  ///< There is one for each camera.
  HostArray<float> points;            ///< Each begins with x, y and z.
  int64_t pointWidth = 3;
  HostArray<SeenPoint> seen;  ///< It is [cameras, points].
  std::vector<Projection> projections;
  std::vector<BoxCorners> boxes;
};

Scene sceneOf(const Context& context, const BevView& view, int64_t sample);

}  // namespace batchscope::bev
