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
  std::array<Vector3, 4> corners;  ///< They are near left, far left, far right and near right.
  double heading = 0;  ///< It is in degrees from forward toward the left, before bda is applied.
  double fieldOfView = 0;  ///< It is in degrees.

  bool isFinite() const;
  /// Returns a text such as "front left", or an empty one if the wedge is not finite.
  std::string_view direction() const;
};

/// Returns the wedge that the middle row of an image sees. `forward` is as forwardTurnsOf gives it.
Wedge wedgeOf(const Rig& rig, int64_t image, int forward = 0);

/// Returns the car's forward axis, in quarter turns from +x toward +y. It is that of --forward,
/// else that of the camera named as the front one. Without either, it is where most cameras look in
/// a lidar's frame, and +x in any other frame. `rig` may be null.
int forwardTurnsOf(const PoolingInput& input, const Rig* rig);

/// Returns a name such as "front left" for so many eighths of a turn from forward toward the left.
std::string_view nameOfDirection(int eighths);

/// Returns the inverse of Camera::lift.
Projection projectionOf(const Camera& camera);

}  // namespace batchscope::bev
