#include "engine/bev/wedge.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/bev/matrices.h"
#include "engine/core/text.h"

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
  // Surround rigs have their diagonal cameras near 55 and 110 degrees.
  static constexpr std::array<double, 4> limits{22.5, 80, 100, 157.5};
  if (!isFinite()) {
    return "";
  }
  const auto turns =
      std::ranges::count_if(limits, [this](double limit) { return std::abs(heading) > limit; });
  return nameOfDirection(static_cast<int>(heading >= 0 ? turns : -turns));
}

Wedge wedgeOf(const Rig& rig, int64_t image, int forward) {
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
  wedge.heading = std::remainder(degreesOf(std::atan2(ahead.y, ahead.x)) - 90 * forward, 360);
  wedge.fieldOfView = degreesOf(std::atan2(std::sqrt(normal.dot(normal)), toLeft.dot(toRight)));
  return wedge;
}

int forwardTurnsOf(const PoolingInput& input, const Rig* rig) {
  if (const auto* given = std::ranges::find(detail::forwards, input.settings.text(forwardOption));
      given != detail::forwards.end() || rig == nullptr) {
    return static_cast<int>(given - detail::forwards.begin()) % 4;
  }
  // A camera looks along its z.
  Vector3 ahead;
  for (int64_t camera = 0; camera < rig->frustum.cameras; ++camera) {
    const Vector3 own = rig->cameras[camera].rotation * Vector3{0, 0, 1};
    const std::string name =
        camera < std::ssize(input.cameraNames) ? lowerCase(input.cameraNames[camera]) : "";
    if (name.ends_with("front") || name.ends_with("front_center")) {
      ahead = own;
      break;
    }
    ahead = input.isBevFusion ? ahead + own : ahead;
  }
  const double along = std::max(std::abs(ahead.x), std::abs(ahead.y));
  if (!std::isgreater(along, std::max(0.2, 2 * std::min(std::abs(ahead.x), std::abs(ahead.y))))) {
    return 0;
  }
  return static_cast<int>(std::lround(degreesOf(std::atan2(ahead.y, ahead.x)) / 90) + 4) % 4;
}

std::string_view nameOfDirection(int eighths) {
  static constexpr std::array<std::string_view, 8> names{
      "front", "front left", "left", "back left", "back", "back right", "right", "front right"};
  return names.at((eighths % 8 + 8) % 8);
}

Projection projectionOf(const Camera& camera) {
  const Vector3 position = camera.toCar({});
  const Vector3 corner = camera.lift({0, 0, 1});
  return {position, inverseOf(transposed({camera.lift({1, 0, 1}) - corner,
                                          camera.lift({0, 1, 1}) - corner, corner - position}))};
}

}  // namespace batchscope::bev
