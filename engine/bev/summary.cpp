#include "engine/bev/summary.h"

#include <fmt/format.h>

#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"

namespace batchscope::bev {

std::string shareOfFrustum(int64_t points, int64_t frustumPoints) {
  return points > frustumPoints ? "more points than" : percentage(points, frustumPoints) + " of";
}

std::string PoolingSummary::headline() const {
  if (!isKnown) {
    return "nothing can be pooled";
  }
  return fmt::format("{} · {} · {} of {}", counted(sizes.frustum.cameras, "camera"),
                     counted(points, "point"), grouped(cellsHit),
                     counted(sizes.grid.cells(), "cell"));
}

std::vector<Fact> PoolingSummary::facts() const {
  if (!isKnown) {
    return {};
  }
  const Grid& grid = sizes.grid;
  const Frustum& frustum = sizes.frustum;
  std::vector<Fact> lines{
      {"grid", fmt::format("B,Z,Y,X = {},{},{},{}", grid.samples, grid.z, grid.y, grid.x)},
      {"frustum", fmt::format("N,D,fH,fW = {},{},{},{}", frustum.cameras, frustum.bins,
                              frustum.rows, frustum.columns)},
      {"channels", sizes.channels == 0
                       ? "none, so only ranks are dealt with"
                       : fmt::format("{}, read channel-{}, mode {}", sizes.channels,
                                     sizes.featIsChannelFirst ? "first" : "last", nameOf(mode))},
      {"ranks",
       fmt::format("{}, {} the frustum, in {}", ranksWereBuilt ? "built" : "supplied",
                   shareOfFrustum(points, frustum.points()), counted(intervals, "interval"))},
      {"fullest cell", counted(mostPointsInCell, "point")}};
  if (edgePoints) {
    lines.push_back({"edge points", grouped(*edgePoints)});
  }
  return lines;
}

void PoolingSummary::writeJson(JsonWriter& json) const {
  if (!isKnown) {
    return;
  }
  const Grid& grid = sizes.grid;
  const Frustum& frustum = sizes.frustum;
  json.key("grid").integers(std::array{grid.samples, grid.z, grid.y, grid.x});
  json.key("frustum").integers(
      std::array{frustum.cameras, frustum.bins, frustum.rows, frustum.columns});
  if (sizes.channels > 0) {
    json.key("channels").integer(sizes.channels);
  }
  json.key("points").integer(points);
  json.key("intervals").integer(intervals);
  json.key("cells_hit").integer(cellsHit);
  json.key("max_points_per_cell").integer(mostPointsInCell);
  json.key("points_per_camera").beginArray();
  for (int64_t sample = 0; sample < frustum.samples; ++sample) {
    const HostArray<int64_t> counts =
        pointsOfImages.slice(sample * frustum.cameras, frustum.cameras);
    json.integers(counts);
  }
  json.endArray();
  if (edgePoints) {
    json.key("edge_points").integer(*edgePoints);
  }
}

PoolingSummary summarise(Device& device, const Problem& problem) {
  if (!problem.hasOperands) {
    return {};
  }
  const Operands& operands = problem.operands;
  const Frustum& frustum = operands.sizes.frustum;
  return {.isKnown = true,
          .sizes = operands.sizes,
          .mode = problem.input.mode(),
          .ranksWereBuilt = !problem.input.ranksBev,
          .points = operands.ranks.size(),
          .intervals = operands.intervals.size(),
          .cellsHit = problem.ownCells.size(),
          .mostPointsInCell = std::max<int64_t>(
              0, reduce(device, countPoints(device, problem.ownCells), Reduction::Max)),
          .pointsOfImages =
              countInBins(device, operands.ranks.depth, frustum.pointsPerImage(), frustum.images())
                  .download(device),
          .edgePoints = problem.rig ? std::optional(countMarked(device, problem.placed.marks,
                                                                FrustumMark::edge))
                                    : std::nullopt};
}

}  // namespace batchscope::bev
