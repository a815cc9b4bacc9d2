#include "engine/samples/street.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace batchscope::samples {
namespace {

constexpr double roadHalfWidth = 7;
constexpr double crossingAt = 17;
constexpr double crossingHalfWidth = 5;

/// A box that stands on the ground, with the middle of its footprint at (x, y).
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

std::array<uint8_t, 3> colourAlong(const bev::Vector3& from, const bev::Vector3& direction) {
  static constexpr std::array<std::array<double, 3>, surfaceCount> paints{{{92, 95, 102},
                                                                           {236, 234, 222},
                                                                           {176, 170, 158},
                                                                           {206, 164, 128},
                                                                           {62, 112, 186},
                                                                           {64, 132, 70},
                                                                           {214, 80, 62},
                                                                           {172, 208, 238}}};
  const Sighting seen = lookAlong(from, direction);
  const double distance = std::min(seen.enters, 400.0);
  const bev::Vector3 at{from.x + distance * direction.x, from.y + distance * direction.y,
                        from.z + distance * direction.z};
  const bool isWindow = seen.surface == Surface::Building
                            ? std::fmod(at.x + at.y + 300, 3) < 1.4 && std::fmod(at.z, 3) > 1.2 &&
                                  std::fmod(at.z, 3) < 2.5
                            : seen.surface == Surface::Vehicle && at.z > 0.95 && at.z < 1.35;
  // Walls that face along the street lie in the shade.
  const bool isShaded = std::ranges::any_of(streetBlocks, [&at](const Block& block) {
    return at.z > 0.01 && std::abs(std::abs(at.x - block.x) - block.length / 2) < 1e-6;
  });
  const double light = (isWindow ? 0.45 : 1) * (isShaded ? 0.78 : 1);
  std::array<uint8_t, 3> colour{};
  for (size_t channel = 0; channel < 3; ++channel) {
    colour.at(channel) = static_cast<uint8_t>(
        std::lerp(light * paints.at(static_cast<size_t>(seen.surface)).at(channel),
                  paints.back().at(channel), distance / (distance + 150)));
  }
  return colour;
}

std::vector<float> lidarSweep() {
  constexpr int beams = 20;
  constexpr int steps = 540;
  constexpr double reach = 50;
  constexpr bev::Vector3 lidar{0.6, 0, 2.1};
  std::vector<float> points;
  for (int beam = 0; beam < beams; ++beam) {
    for (int step = 0; step < steps; ++step) {
      const double angle = 2 * std::numbers::pi * step / steps;
      const bev::Vector3 along{std::cos(angle), std::sin(angle), 0.07 - 0.026 * beam};
      if (const double distance = lookAlong(lidar, along).enters; distance < reach) {
        for (const double coordinate : {lidar.x + distance * along.x, lidar.y + distance * along.y,
                                        lidar.z + distance * along.z}) {
          points.push_back(static_cast<float>(coordinate));
        }
      }
    }
  }
  return points;
}

std::vector<double> streetBoxes() {
  std::vector<double> boxes;
  for (const Block& block : streetBlocks) {
    if (block.surface == Surface::Vehicle || block.surface == Surface::Person) {
      boxes.insert(boxes.end(),
                   {block.x, block.y, block.height / 2, std::max(block.length, block.width),
                    std::min(block.length, block.width), block.height,
                    block.width > block.length ? std::numbers::pi / 2 : 0});
    }
  }
  return boxes;
}

}  // namespace batchscope::samples
