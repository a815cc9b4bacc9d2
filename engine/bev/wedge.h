#pragma once

// Where the cameras look.

#include <array>
#include <string_view>

#include "engine/bev/input.h"
#include "kernels/bev/diagnosis.h"
#include "kernels/bev/geometry.h"

namespace batchscope::bev {

/// What a camera sees, from above.
struct Wedge {
  Vector3 position;
  std::array<Vector3, 4> corners;  ///< near left, far left, far right, near right
  double heading = 0;              ///< in degrees from forward toward the left, before bda
  double fieldOfView = 0;          ///< in degrees

  bool isFinite() const;
  /// "front left"
  std::string_view direction() const;
};

/// Along the middle row of the image. `forward` is as forwardTurnsOf gives it.
Wedge wedgeOf(const Rig& rig, int64_t image, int forward = 0);

/// Returns the car's forward axis, in quarter turns from +x toward +y. It is that of --forward,
/// else that of the camera named as the front one. In a lidar's frame it is otherwise where most
/// cameras look, and in any other it is +x. `rig` may be null.
int forwardTurnsOf(const PoolingInput& input, const Rig* rig);

/// Returns a name such as "front left" for so many eighths of a turn from forward toward the left.
std::string_view nameOfDirection(int eighths);

/// Returns the inverse of Camera::lift.
Projection projectionOf(const Camera& camera);

}  // namespace batchscope::bev
