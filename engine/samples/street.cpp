#include "engine/samples/street.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace batchscope::samples {
namespace {

constexpr double roadHalfWidth = 7;
constexpr double crossingAt = 17;
constexpr double crossingHalfWidth = 5;

/// It stands on the ground.
struct Block {
  Surface surface;
  double x;
  double y;
  double length;
  double width;
  double height;
};

constexpr Block carAt(double x, double y) {
  return {Surface::Vehicle, x, y, 4.5, 1.9, 1.5};
}

constexpr Block treeAt(double x, double y) {
  return {Surface::Tree, x, y, 1, 1, 5};
}

constexpr std::array streetBlocks{
    Block{Surface::Building, -12, 13, 42, 2, 9},
    Block{Surface::Building, -12, -13, 42, 2, 9},
    Block{Surface::Building, 26, 21, 2, 20, 9},
    Block{Surface::Building, 26, -21, 2, 20, 9},
    Block{Surface::Vehicle, -17, 3.6, 10, 2.5, 3.2},
    Block{Surface::Vehicle, 19, -9, 1.9, 4.5, 1.5},
    Block{Surface::Person, 10.5, 5, 0.7, 0.7, 1.8},
    carAt(14, 0),
    carAt(4, -5.6),
    carAt(-3, -5.6),
    carAt(-12, -0.4),
    treeAt(4, 9),
    treeAt(-3, 9),
    treeAt(-10, 9.5),
};

Surface groundAt(double x, double y) {
  const double fromCrossing = std::abs(x - crossingAt);
  if (std::abs(y) > roadHalfWidth) {
    return fromCrossing < crossingHalfWidth ? Surface::Road : Surface::Pavement;
  }
  const bool isLaneLine = fromCrossing > crossingHalfWidth && std::abs(std::abs(y) - 1.75) < 0.2;
  return isLaneLine ? Surface::Marking : Surface::Road;
}

/// Narrows a sighting to where the ray is between two planes.
void clipToSlab(Sighting& sighting, double from, double direction, double centre, double size) {
  const double one = (centre - size / 2 - from) / direction;
  const double other = (centre + size / 2 - from) / direction;
  sighting.enters = std::max(sighting.enters, std::min(one, other));
  sighting.leaves = std::min(sighting.leaves, std::max(one, other));
}

}  // namespace

Sighting lookAlong(const bev::Vector3& from, const bev::Vector3& direction) {
  Sighting nearest{Surface::Sky, HUGE_VAL, HUGE_VAL};
  if (direction.z < 0) {
    const double distance = -from.z / direction.z;
    nearest = {groundAt(from.x + distance * direction.x, from.y + distance * direction.y), distance,
               distance};
  }
  for (const Block& block : streetBlocks) {
    Sighting sighting{block.surface, 0, HUGE_VAL};
    clipToSlab(sighting, from.x, direction.x, block.x, block.length);
    clipToSlab(sighting, from.y, direction.y, block.y, block.width);
    Sighting inHeight = sighting;
    clipToSlab(inHeight, from.z, direction.z, block.height / 2, block.height);
    if (inHeight.enters < inHeight.leaves && inHeight.enters < nearest.enters) {
      nearest = {block.surface, inHeight.enters, sighting.leaves};
    }
  }
  return nearest;
}

}  // namespace batchscope::samples
