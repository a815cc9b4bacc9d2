#include "engine/bev/wedge.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace batchscope::bev {
namespace {

double degreesOf(double radians) {
  return radians * 180 / std::numbers::pi;
}

}  // namespace

bool Wedge::isFinite() const {
  return position.hasFiniteLength() && std::ranges::all_of(corners, &Vector3::hasFiniteLength);
}

std::string_view Wedge::direction() const {
  static constexpr std::array<std::string_view, 8> names{
      "front", "front left", "left", "back left", "back", "back right", "right", "front right"};
  // Surround rigs have their diagonal cameras near 55 and 110 degrees.
  static constexpr std::array<double, 4> limits{22.5, 80, 100, 157.5};
  if (!isFinite()) {
    return "";
  }
  const auto turns =
      std::ranges::count_if(limits, [this](double limit) { return std::abs(heading) > limit; });
  return names.at(heading >= 0 ? turns : (names.size() - turns) % names.size());
}

Wedge wedgeOf(const Rig& rig, int64_t image) {
  const Camera& camera = rig.cameras[image];
  const double right = rig.us[rig.us.size() - 1];
  const double middle = rig.vs[rig.vs.size() - 1] / 2;
  const double nearest = rig.depths[0];
  const double farthest = rig.depths[rig.depths.size() - 1];
  Wedge wedge{camera.toCar({}),
              {camera.lift({0, middle, nearest}), camera.lift({0, middle, farthest}),
               camera.lift({right, middle, farthest}), camera.lift({right, middle, nearest})}};

  Camera mounted = camera;
  mounted.augmentation = {};
  const Vector3 ahead = mounted.lift({right / 2, middle, farthest}) - mounted.toCar({});
  const Vector3 toLeft = wedge.corners[1] - wedge.position;
  const Vector3 toRight = wedge.corners[2] - wedge.position;
  const Vector3 normal = toLeft.cross(toRight);
  wedge.heading = degreesOf(std::atan2(ahead.y, ahead.x));
  wedge.fieldOfView = degreesOf(std::atan2(std::sqrt(normal.dot(normal)), toLeft.dot(toRight)));
  return wedge;
}

}  // namespace batchscope::bev
