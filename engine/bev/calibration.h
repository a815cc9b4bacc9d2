#pragma once

#include <vector>

#include "engine/bev/shapes.h"
#include "engine/bev/verdicts.h"
#include "kernels/bev/geometry.h"

namespace batchscope::bev {

/// Reports calibration that cannot be used. Such a camera places its points nowhere.
Rig makeRig(const Context& context, const Input& input, const Sizes& sizes, Verdicts& verdicts);

/// Whether it turns without scaling, shearing or mirroring.
bool isRotation(const Matrix3& matrix);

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
