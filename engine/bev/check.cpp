#include "engine/bev/check.h"

#include <fmt/core.h>

#include "engine/bev/rules/families.h"
#include "engine/core/names.h"

namespace batchscope::bev {
namespace {

void skipAfterBlocking(const Rule& blocker, Collector& collector) {
  const Family* blocking = familyOf(blocker);
  for (const Family& family : families()) {
    if (&family > blocking) {
      collector.skip(family.ruleList(), fmt::format("an input without {}", blocker.id));
    }
  }
}

Coverage coverageOf(const Problem& problem) {
  if (problem.isBlocked) {
    return {};
  }
  const PoolingInput& input = problem.input;
  Coverage coverage;
  for (const auto& [isJudged, part] :
       {std::pair{input.ranksBev != nullptr, "ranks"},
        {input.hasGeometry(),
         input.notes.empty() ? "calibration" : "the calibration of the first samples"},
        {input.depth != nullptr, "values"},
        {input.output != nullptr, "output"},
        {input.gradOut && (input.gradDepth || input.gradFeat), "gradients"}}) {
    if (isJudged) {
      coverage.judged.emplace_back(part);
    }
  }
  return coverage;
}

AreaResult resultOf(const Problem& problem, const PoolingSummary& summary) {
  AreaResult result{.headline = summary.headline(),
                    .kind = "bev",
                    .facts = summary.facts(),
                    .coverage = coverageOf(problem)};
  result.keep("bev", summary);
  return result;
}

}  // namespace

AreaCheck checkProblem(const Context& context, const Problem& problem) {
  const PoolingSummary summary = summariseWithCoverage(context.device, problem);
  Collector collector(problem.verdicts);
  if (problem.isBlocked) {
    skipAfterBlocking(*problem.verdicts.findings.front().rule, collector);
    return {resultOf(problem, summary), collector.finish()};
  }
  context.progress.report("Checking the ranks", 0.5);
  for (const Family& family : families()) {
    if (family.check != nullptr) {
      family.check({context, problem, summary}, collector);
    }
  }
  return {resultOf(problem, summary), collector.finish()};
}

AreaCheck checkPooling(const Context& context, const intake::Batch& batch) {
  const PoolingInput input = findInput(context, batch);
  AreaCheck checked = checkProblem(context, prepare(context, input, OnFault::Stop));
  checked.result.usedFields = input.usedFields;
  return checked;
}

}  // namespace batchscope::bev
