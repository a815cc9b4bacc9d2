#pragma once

// A crossroads made of boxes, for cameras to look at. The car stands at the origin, facing +x.

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/bev/camera.h"

namespace batchscope::samples {

/// Each kind of surface has a feature channel of its own.
enum class Surface : uint8_t { Road, Marking, Pavement, Building, Vehicle, Tree, Person, Sky };

inline constexpr int64_t surfaceCount = 8;

/// What a ray meets first. Distances are multiples of the ray's direction.
struct Sighting {
  Surface surface = Surface::Sky;
  double enters = 0;

  /// The ray leaves a block's footprint here. For the ground it equals `enters`.
  double leaves = 0;
};

Sighting lookAlong(const bev::Vector3& from, const bev::Vector3& direction);

/// Returns red, green and blue of what a ray meets.
std::array<uint8_t, 3> colourAlong(const bev::Vector3& from, const bev::Vector3& direction);

/// Returns x, y and z of each point that a lidar on the roof sees.
std::vector<float> lidarSweep();

/// Returns the middle, the sizes and the yaw of each vehicle and person.
std::vector<double> streetBoxes();

}  // namespace batchscope::samples
