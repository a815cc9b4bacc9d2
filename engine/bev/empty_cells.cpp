#include "engine/bev/empty_cells.h"

#include <algorithm>

#include <fmt/core.h>

namespace batchscope::bev {
namespace {

/// Says why a camera does not feed a cell. With a later value, it comes nearer to doing so.
enum class Obstacle : uint8_t { OutsideView, OtherHeight, TooNear, TooFar, BetweenPoints };

Obstacle obstacleOf(const Rig& rig, const Vector3& seen) {
  if (!(seen.z > 0) || !(seen.x >= 0) || seen.x > rig.us[rig.us.size() - 1]) {
    return Obstacle::OutsideView;
  }
  if (seen.z < rig.depths[0] || seen.z > rig.depths[rig.depths.size() - 1]) {
    return seen.z < rig.depths[0] ? Obstacle::TooNear : Obstacle::TooFar;
  }
  return seen.y >= 0 && seen.y <= rig.vs[rig.vs.size() - 1] ? Obstacle::BetweenPoints
                                                            : Obstacle::OtherHeight;
}

/// Says how far apart a camera's points lie around a place that it sees.
std::string spacingText(const Rig& rig, int64_t image, const Vector3& seen) {
  const Camera& camera = rig.cameras[image];
  const Vector3 step = camera.lift({seen.x + (rig.us.size() > 1 ? rig.us[1] : 0), seen.y, seen.z}) -
                       camera.lift(seen);
  const auto* next = std::min(std::ranges::upper_bound(rig.depths, seen.z), rig.depths.end() - 1);
  return fmt::format(
      "it lies between the points of camera {}, whose rays are {:.2g} m apart here, and whose bins "
      "{:.2g} m",
      image % rig.frustum.cameras, std::sqrt(step.dot(step)),
      next > rig.depths.begin() ? *next - *(next - 1) : 0);
}

}  // namespace

std::string whyCellIsEmpty(const BevView& view, int64_t cell, bool wholeColumn) {
  constexpr int heights = 32;
  if (!view.rig) {
    return "no point has its rank; with the calibration, more could be said";
  }
  const Rig& rig = *view.rig;
  const GridPlace at = rig.grid.placeOf(cell);
  const auto metresOf = [](double corner, double step, int64_t index, double share) {
    return corner + step * (static_cast<double>(index) + share);
  };
  Obstacle best = Obstacle::OutsideView;
  int64_t bestImage = 0;
  Vector3 bestSeen;
  for (int64_t camera = 0; camera < rig.frustum.cameras; ++camera) {
    const int64_t image = at.sample * rig.frustum.cameras + camera;
    const Projection projection = projectionOf(rig.cameras[image]);
    for (int height = 0; height < heights; ++height) {
      const double share =
          (height + 0.5) / heights * static_cast<double>(wholeColumn ? rig.grid.z : 1);
      const Vector3 seen = projection.of(
          {metresOf(rig.frame.corner.x, rig.frame.step.x, at.x, 0.5),
           metresOf(rig.frame.corner.y, rig.frame.step.y, at.y, 0.5),
           metresOf(rig.frame.corner.z, rig.frame.step.z, wholeColumn ? 0 : at.z, share)});
      if (const Obstacle own = obstacleOf(rig, seen); own > best) {
        best = own;
        bestImage = image;
        bestSeen = seen;
      }
    }
  }
  const int64_t camera = bestImage % rig.frustum.cameras;
  switch (best) {
    case Obstacle::OutsideView:
      return "no camera looks there";
    case Obstacle::OtherHeight:
      return fmt::format("it lies above or below the image of camera {}", camera);
    case Obstacle::TooNear:
      return fmt::format("it is {:.2g} m from camera {}, whose first bin is at {:.3g} m",
                         bestSeen.z, camera, rig.depths[0]);
    case Obstacle::TooFar:
      return fmt::format("it is {:.3g} m from camera {}, whose last bin is at {:.3g} m", bestSeen.z,
                         camera, rig.depths[rig.depths.size() - 1]);
    case Obstacle::BetweenPoints:
      break;
  }
  return spacingText(rig, bestImage, bestSeen);
}

}  // namespace batchscope::bev
