#include "engine/bev/summary.h"

#include <fmt/ranges.h>

#include "engine/bev/wedge.h"
#include "engine/core/json_writer.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"

namespace batchscope::bev {

namespace {

std::string coverageText(const std::vector<Covered>& parts) {
  std::vector<std::string> texts;
  texts.reserve(parts.size());
  for (const auto& [name, columns, hit] : parts) {
    texts.push_back(
        fmt::format("{} {:.0f}%", name,
                    std::floor(100.0 * static_cast<double>(hit) / static_cast<double>(columns))));
  }
  return listed(texts);
}

void writeCoverage(JsonWriter& json, const std::vector<Covered>& parts) {
  json.beginArray();
  for (const auto& [name, columns, hit] : parts) {
    json.beginObject();
    json.key("name").text(name);
    json.key("cells").integer(columns);
    json.key("cells_hit").integer(hit);
    json.endObject();
  }
  json.endArray();
}

std::vector<Fact> standInsOf(const PoolingInput& input) {
  std::vector<Fact> facts;
  facts.reserve(input.notes.size());
  for (const std::string& note : input.notes) {
    facts.push_back({"samples", note});
  }
  if (!input.standInGrid.empty()) {
    facts.push_back(
        {"bounds", fmt::format("those of {} stand in; --bev-grid has others", input.standInGrid)});
  }
  if (input.isSizeGuessed) {
    facts.push_back({"images", fmt::format("{:.0f}, going by the principal point",
                                           fmt::join(input.inputSize.values, " × "))});
  }
  return facts;
}

}  // namespace

std::string shareOfFrustum(int64_t points, int64_t frustumPoints) {
  return points > frustumPoints ? "more points than" : percentage(points, frustumPoints) + " of";
}

std::string PoolingSummary::headline() const {
  if (!isKnown) {
    return "nothing can be pooled";
  }
  return fmt::format("{} · {} · {} of {}",
                     hasProducts ? "ready-made products" : counted(sizes.frustum.cameras, "camera"),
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
  if (hasProducts) {
    lines = {lines.front(),
             {"channels", std::to_string(sizes.channels)},
             {"fullest cell", counted(mostPointsInCell, "point")}};
  }
  if (forward != 0) {
    lines.push_back({"forward", std::string(detail::forwards.at(forward))});
  }
  if (!byRange.empty()) {
    lines.insert(lines.end(), {{"covered by range", coverageText(byRange)},
                               {"covered by angle", coverageText(byAngle)}});
  }
  lines.insert(lines.end(), standIns.begin(), standIns.end());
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
    json.key("forward").text(detail::forwards.at(forward));
  }
  if (!byRange.empty()) {
    writeCoverage(json.key("coverage_by_range"), byRange);
    writeCoverage(json.key("coverage_by_angle"), byAngle);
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
                                    : std::nullopt,
          .hasProducts = problem.input.products != nullptr,
          .forward = forwardTurnsOf(problem.input, problem.rig.get()),
          .standIns = standInsOf(problem.input)};
}

PoolingSummary summariseWithCoverage(Device& device, const Problem& problem) {
  PoolingSummary summary = summarise(device, problem);
  if (!summary.isKnown || !problem.rig) {
    return summary;
  }
  const auto& [x, y, z, depth] = problem.input.bounds;
  const double reach = std::max({-x.low(), x.high(), -y.low(), y.high()});
  // A ring is 1, 2 or 5 times a power of ten wide.
  const double rough = reach / (coverageRings - 1);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double width = power * (rough >= 5 * power ? 5 : std::min(std::floor(rough / power), 2.0));
  requireMemory(problem.sizes().grid.samples * problem.sizes().grid.cellsPerLevel(), 1,
                "Counting the coverage");
  const HostArray<int64_t> counts =
      countCoverage(device, problem.ownCells.keys, problem.sizes().grid, problem.rig->frame, width)
          .download(device);
  for (int ring = 0; ring < coverageRings; ++ring) {
    summary.byRange.push_back(
        {ring + 1 < coverageRings ? fmt::format("to {:g} m", (ring + 1) * width) : "farther"});
  }
  for (int sector = 0; sector < coverageSectors; ++sector) {
    summary.byAngle.push_back({std::string(nameOfDirection(sector))});
  }
  for (int64_t bin = 0; bin < counts.size(); ++bin) {
    const int64_t sector =
        (bin / 2 + coverageSectors - int64_t{2} * summary.forward) % coverageSectors;
    for (Covered* part : {&summary.byRange[bin / 2 / coverageSectors], &summary.byAngle[sector]}) {
      part->columns += counts[bin];
      part->hit += bin % 2 * counts[bin];
    }
  }
  for (std::vector<Covered>* parts : {&summary.byRange, &summary.byAngle}) {
    std::erase_if(*parts, [](const Covered& part) { return part.columns == 0; });
  }
  return summary;
}

}  // namespace batchscope::bev
