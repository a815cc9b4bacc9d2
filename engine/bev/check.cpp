#include "engine/bev/check.h"

#include <fmt/core.h>

#include "engine/bev/rules/families.h"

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

AreaResult resultOf(const PoolingSummary& summary) {
  AreaResult result{.headline = summary.headline(), .kind = "bev", .facts = summary.facts()};
  result.keep("bev", summary);
  return result;
}

}  // namespace

AreaCheck checkProblem(const Context& context, const Problem& problem) {
  const PoolingSummary summary = summarise(context.device, problem);
  Collector collector(problem.verdicts);
  if (problem.isBlocked) {
    skipAfterBlocking(*problem.verdicts.findings.front().rule, collector);
    return {resultOf(summary), collector.finish()};
  }
  context.progress.report("Checking the ranks", 0.5);
  for (const Family& family : families()) {
    if (family.check != nullptr) {
      family.check({context, problem, summary}, collector);
    }
  }
  return {resultOf(summary), collector.finish()};
}

AreaCheck checkPooling(const Context& context, const intake::Batch& batch) {
  return checkProblem(context, prepare(context, findInput(context, batch), OnFault::Stop));
}

}  // namespace batchscope::bev
