#include "engine/bev/problem.h"

#include "engine/bev/rules/families.h"
#include "engine/bev/rules/ranges.h"
#include "engine/core/memory.h"

namespace batchscope::bev {
namespace {

/// Measures the shapes, and returns false if a misfit ends the work. Only the first misfit is
/// reported, as `check` does.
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

void findRanks(const Context& context, Problem& problem, Collector& collector) {
  Device& device = context.device;
  const PoolingInput& input = problem.input;
  Operands& operands = problem.operands;
  operands.ranks = input.ranksBev ? readSuppliedRanks(context, problem, collector)
                                  : ranksOf(device, problem.sizes().frustum, problem.placed);
  if (input.starts) {
    operands.intervals = readSuppliedIntervals(context, input, collector);
  }
  if (collector.has(rules::rankOutOfRange)) {
    operands.ranks = withoutFaultyPoints(device, operands.ranks);
  }
  if (!input.starts || collector.hasFindings()) {
    operands.intervals = runsOf(device, operands.ranks.bev);
  }
}

}  // namespace

Problem prepare(const Context& context, PoolingInput input, OnFault onFault) {
  Problem problem{.input = std::move(input)};
  // Only the findings of the first stage that has any are kept.
  const auto goesOnAfter = [&](Collector stage) {
    if (problem.verdicts.findings.empty()) {
      problem.verdicts = stage.finish();
    }
    problem.isBlocked = !problem.verdicts.findings.empty();
    return !problem.isBlocked || onFault == OnFault::LeaveOut;
  };
  const bool shapesFit = fitShapes(problem, onFault);
  if (!goesOnAfter({}) || !shapesFit) {
    return problem;
  }

  if (problem.input.hasGeometry()) {
    Collector stage;
    problem.rig =
        std::make_shared<const Rig>(makeRig(context, problem.input, problem.sizes(), stage));
    if (!goesOnAfter(std::move(stage))) {
      return problem;
    }
    context.progress.report("Placing the points", 0.1);
    problem.placed = placePoints(context.device, *problem.rig);
  }

  context.progress.report("Ranking the points", 0.3);
  Collector stage;
  findRanks(context, problem, stage);
  if (!goesOnAfter(std::move(stage))) {
    return problem;
  }
  // Ranks that we have built are sorted, and their intervals are the runs.
  problem.ownCells =
      problem.input.ranksBev || problem.input.starts
          ? groupByCell(context.device, problem.operands, Mode::Points)
          : groupRuns(context.device, problem.operands.ranks.bev, problem.operands.intervals);
  if (problem.input.depth) {
    constexpr int64_t bytesPerSum = 24;
    requireMemory(problem.ownCells.size(), bytesPerSum * problem.sizes().channels, "Pooling");
    problem.operands.depth = toFloat32(context.device, context.load(problem.input.depth->tensor));
    problem.operands.feat = loadFeat(context, problem.input.feat->tensor, problem.sizes());
  }
  problem.hasOperands = true;
  return problem;
}

Problem problemToPool(const Context& context, const intake::Batch& batch) {
  PoolingInput input = findInput(context, batch);
  input.output = input.gradDepth = input.gradFeat = nullptr;
  return prepare(context, std::move(input), OnFault::Stop);
}

void requireSummableIntervals(Device& device, const Problem& problem) {
  if (overlapsEndlessly(device, problem.operands, problem.input.mode())) {
    failPastLimit(
        "The intervals overlap too much to be summed. See whether {} holds ends, or pool with "
        "--mode points.",
        problem.input.lengths->name);
  }
}

}  // namespace batchscope::bev
