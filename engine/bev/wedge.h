#pragma once

#include <array>
#include <string_view>

#include "kernels/bev/geometry.h"

namespace batchscope::bev {

/// What a camera sees, from above.
struct Wedge {
  Vector3 position;
  std::array<Vector3, 4> corners;  ///< near left, far left, far right, near right
  double heading = 0;              ///< in degrees from +x toward +y, before bda
  double fieldOfView = 0;          ///< in degrees

  bool isFinite() const;

  /// "front left"
  std::string_view direction() const;
};

/// Along the middle row of the image.
Wedge wedgeOf(const Rig& rig, int64_t image);

}  // namespace batchscope::bev
