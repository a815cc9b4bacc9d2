#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/bev/problem.h"
#include "engine/report/area_result.h"

namespace batchscope::bev {

/// Counts the grid's columns that lie in a ring or a sector, and those among them that have points.
struct Covered {
  std::string name;
  int64_t columns = 0;
  int64_t hit = 0;
};

/// The figures of a pooling.
struct PoolingSummary {
  bool isKnown = false;  ///< It is false if a blocking rule fired, and then nothing else is set.
  Sizes sizes;
  Mode mode = Mode::Add;
  bool ranksWereBuilt = false;
  int64_t points = 0;
  int64_t intervals = 0;
  int64_t cellsHit = 0;
  int64_t mostPointsInCell = 0;
  HostArray<int64_t> pointsOfImages;
  std::optional<int64_t> edgePoints;  ///< They are counted only if there is geometry.

  bool hasProducts = false;
  int forward = 0;             ///< See forwardTurnsOf.
  std::vector<Fact> standIns;  ///< They say what was taken in the place of what the dump lacks.
  std::vector<Covered> byRange;
  std::vector<Covered> byAngle;

  /// Returns a text such as "6 cameras · 179,098 points · 10,999 of 16,384 cells".
  std::string headline() const;

  std::vector<Fact> facts() const;

  /// Writes keys into the object that is open.
  void writeJson(JsonWriter& json) const;
};

/// Returns words such as "82.5% of". Ranks that list points twice may hold "more points than" a
/// frustum.
std::string shareOfFrustum(int64_t points, int64_t frustumPoints);

PoolingSummary summarise(Device& device, const Problem& problem);

/// Also counts how much of the grid has points, if there is geometry.
PoolingSummary summariseWithCoverage(Device& device, const Problem& problem);

}  // namespace batchscope::bev
