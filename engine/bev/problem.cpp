#include "engine/bev/problem.h"

#include <fmt/core.h>

#include "engine/core/memory.h"
#include "engine/core/text.h"

namespace batchscope::bev {
namespace {

/// Returns false if there is no going on. Only the first misfit is reported, as `check` does.
bool fitShapes(Problem& problem, OnFault onFault) {
  while (std::optional<Misfit> misfit = measureInput(problem.input, problem.operands.sizes)) {
    if (problem.verdicts.findings.empty()) {
      problem.verdicts.findings.push_back(misfit->finding);
    }
    if (onFault == OnFault::Stop || !misfit->takeOut(problem.input)) {
      return false;
    }
  }
  return true;
}

Ranks readSuppliedRanks(const Context& context, Problem& problem, Verdicts& verdicts) {
  const auto read = [&](const Given& given, int64_t limit, std::string_view unit) {
    const CheckedRanks checked = readRanks(context.device, context.load(given->tensor), limit);
    verdicts.addMarked(context.device, rules::rankOutOfRange, given->name, checked.faulty, 1,
                       [&](int64_t count, int64_t first) {
                         return fmt::format(
                             "{} not among the {}; first at point {}: found {}, expected 0 to {}",
                             countedWith(count, "rank", "is", "are"), counted(limit, unit), first,
                             storedText(context, given->tensor, first), limit - 1);
                       });
    return checked.ranks;
  };
  const PoolingInput& input = problem.input;
  const Sizes& sizes = problem.sizes();
  return {read(input.ranksDepth, sizes.frustum.points(), "frustum point"),
          read(input.ranksFeat, sizes.frustum.pixels(), "pixel"),
          read(input.ranksBev, sizes.grid.cells(), "cell")};
}

Intervals readSuppliedIntervals(const Context& context, const PoolingInput& input,
                                Verdicts& verdicts) {
  const int64_t points = input.ranksBev->tensor.size();
  const CheckedIntervals checked = readIntervals(context.device, context.load(input.starts->tensor),
                                                 context.load(input.lengths->tensor), points);
  verdicts.addMarked(context.device, rules::intervalOutOfRange, input.lengths->name, checked.faulty,
                     1, [&](int64_t count, int64_t first) {
                       return fmt::format(
                           "{} not within the {}; first interval {}, with start {} and length {}",
                           countedWith(count, "interval", "is", "are"), counted(points, "point"),
                           first, storedText(context, input.starts->tensor, first),
                           storedText(context, input.lengths->tensor, first));
                     });
  return checked.intervals;
}

void findRanks(const Context& context, Problem& problem, Verdicts& verdicts) {
  Device& device = context.device;
  const PoolingInput& input = problem.input;
  Operands& operands = problem.operands;
  operands.ranks = input.ranksBev ? readSuppliedRanks(context, problem, verdicts)
                                  : ranksOf(device, problem.sizes().frustum, problem.placed);
  if (input.starts) {
    operands.intervals = readSuppliedIntervals(context, input, verdicts);
  }
  if (verdicts.has(rules::rankOutOfRange)) {
    operands.ranks = withoutFaultyPoints(device, operands.ranks);
  }
  if (!input.starts || !verdicts.findings.empty()) {
    operands.intervals = runsOf(device, operands.ranks.bev);
  }
}

}  // namespace

Problem prepare(const Context& context, PoolingInput input, OnFault onFault) {
  Problem problem{.input = std::move(input)};
  // Only the first stage that finds anything is heard.
  const auto goesOnAfter = [&](Verdicts stage) {
    if (problem.verdicts.findings.empty()) {
      problem.verdicts = std::move(stage);
    }
    problem.isBlocked = !problem.verdicts.findings.empty();
    return !problem.isBlocked || onFault == OnFault::LeaveOut;
  };
  const bool shapesFit = fitShapes(problem, onFault);
  if (!goesOnAfter({}) || !shapesFit) {
    return problem;
  }

  if (problem.input.hasGeometry()) {
    Verdicts stage;
    problem.rig =
        std::make_shared<const Rig>(makeRig(context, problem.input, problem.sizes(), stage));
    if (!goesOnAfter(std::move(stage))) {
      return problem;
    }
    context.progress.report("Placing the points", 0.1);
    problem.placed = placePoints(context.device, *problem.rig);
  }

  context.progress.report("Ranking the points", 0.3);
  Verdicts stage;
  findRanks(context, problem, stage);
  if (!goesOnAfter(std::move(stage))) {
    return problem;
  }
  problem.ownCells = groupByCell(context.device, problem.operands, Mode::Points);
  if (problem.input.depth) {
    constexpr int64_t bytesPerSum = 24;
    requireMemory(problem.ownCells.size(), bytesPerSum * problem.sizes().channels, "Pooling");
    problem.operands.depth = toFloat32(context.device, context.load(problem.input.depth->tensor));
    problem.operands.feat = loadFeat(context, problem.input, problem.sizes());
  }
  problem.hasOperands = true;
  return problem;
}

}  // namespace batchscope::bev
