// The rules on supplied intervals.

#include <fmt/format.h>

#include "engine/bev/problem.h"
#include "engine/bev/rules/families.h"
#include "engine/bev/rules/reporting.h"
#include "engine/core/text.h"
#include "kernels/bev/rank_faults.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {

namespace rules {

constexpr Rule intervalGap{
    .id = "bev.interval-gap",
    .severity = Severity::Error,
    .when = "A point lies in no interval.",
    .why =
        "Kernels that walk intervals lose it going forward, and yet give it a gradient. Those "
        "that walk points keep it.",
    .advice = "Let each interval end where the next begins, and the last one at the last point.",
};

constexpr Rule intervalOverlap{
    .id = "bev.interval-overlap",
    .severity = Severity::Error,
    .when = "A point lies in two intervals or more.",
    .why = "Kernels that walk intervals count it each time. Those that walk points count it once.",
    .advice = "Take each length as the difference of two neighbouring starts.",
};

constexpr Rule intervalMixedCells{
    .id = "bev.interval-mixed-cells",
    .severity = Severity::Error,
    .when = "A point's cell is not that of the first point of its interval.",
    .why = "bev_pool_v2 sends it to the first point's cell, and takes its gradient from its own.",
    .advice = "Cut the intervals where ranks_bev changes, after sorting.",
};

constexpr Rule cellSplit{
    .id = "bev.cell-split",
    .severity = Severity::Error,
    .when = "Two intervals begin in one cell.",
    .why = "Most GPU kernels store each interval's sum, so the two race and one is lost.",
    .advice = "Sort the points by ranks_bev before cutting them into intervals.",
};

constexpr Rule intervalEmpty{
    .id = "bev.interval-empty",
    .when = "An interval has length 0.",
    .why = "BEVDet's kernel still stores zeros in the cell at its start, racing with the real sum.",
    .advice = "Leave empty intervals out. Do not pad the arrays to a fixed size with zeros.",
};

}  // namespace rules

namespace {

void checkIntervals(const Subject& subject, Collector& collector) {
  const Problem& problem = subject.problem;
  const PoolingInput& input = problem.input;
  if (!input.ranksBev || !input.starts) {
    collector.skip(intervalFamily().ruleList(),
                   input.ranksBev ? "interval_starts and interval_lengths" : "ranks of your own");
    return;
  }
  Device& device = subject.context.device;
  const Intervals& intervals = problem.operands.intervals;
  const Buffer<const int64_t>& cells = problem.operands.ranks.bev;
  const Groups groups = groupByCell(device, problem.operands, Mode::Add);
  const Buffer<const uint8_t> cover = findCoverFaults(device, cells, groups);
  const std::string& lengths = input.lengths->name;
  const auto inCell = [&](int64_t point) {
    return ", in cell " + cellText(problem.sizes().grid, downloadOne(device, cells.span(), point));
  };
  const auto startOf = [&](int64_t interval) {
    return downloadOne(device, intervals.starts.span(), interval);
  };
  addMarkedItems(collector, device, rules::intervalGap, lengths, cover, CoverFault::gap, "point",
                 "in no interval: lost in mode add, kept in mode points", inCell);
  addMarkedItems(collector, device, rules::intervalOverlap, lengths, cover, CoverFault::overlap,
                 "point", "in several intervals: summed for each in mode add, once in mode points",
                 inCell);
  addMarkedItems(
      collector, device, rules::intervalMixedCells, input.starts->name, cover,
      CoverFault::mixedCells, "point",
      "in another cell's interval: summed there in mode add, in their own cell in mode points",
      inCell);
  addMarkedItems(
      collector, device, rules::cellSplit, input.starts->name,
      flagSplits(device, groups, intervals.size()), 1, "interval",
      "in the cell of an earlier one: added to it in mode add, replacing it in mode overwrite",
      [&](int64_t interval) { return inCell(startOf(interval)); });
  addMarkedItems(
      collector, device, rules::intervalEmpty, lengths, flagWithin(device, intervals.lengths, 0, 0),
      1, "interval", "empty, which some kernels skip and others store zeros for",
      [&](int64_t interval) { return fmt::format(", with start {}", startOf(interval)); });
}

}  // namespace

Family intervalFamily() {
  return {Stage::Intervals,
          {{&rules::intervalGap, Unit::Point},
           {&rules::intervalOverlap, Unit::Point},
           {&rules::intervalMixedCells, Unit::Point},
           {&rules::cellSplit, Unit::Interval},
           {&rules::intervalEmpty, Unit::Interval}},
          checkIntervals};
}

}  // namespace batchscope::bev
