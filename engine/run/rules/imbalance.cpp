#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/run/rules/across_steps.h"

namespace batchscope::run {

constexpr Rule rules::imbalance{
    .id = "run.imbalance",
    .severity = Severity::Info,
    .when = "Ranks spend 5% or more of the attention work waiting for the slowest of each step.",
    .why =
        "Attention grows with the square of a sequence's length, and a step ends only when its "
        "slowest rank does.",
    .advice = "Deal the sequences out so that the squares of their lengths add up alike.",
};

namespace {

struct StepLoad {
  double work = 0;
  double slowest = 0;
  int32_t slowestRank = 0;
  int64_t ranks = 0;

  double waiting() const { return slowest * static_cast<double>(ranks) - work; }
};

/// A rank's micro-batches add up, since ranks wait for each other only at the end of a step.
StepLoad loadAt(const Series& series, int64_t step) {
  StepLoad load;
  const auto files = series.at(step);
  for (auto file = files.begin(); file != files.end(); ++load.ranks) {
    const int32_t rank = file->rank;
    double own = 0;
    for (; file != files.end() && file->rank == rank; ++file) {
      own += file->attention;
    }
    load.work += own;
    if (own > load.slowest) {
      load.slowest = own;
      load.slowestRank = rank;
    }
  }
  return load;
}

}  // namespace

std::vector<FindingOnSteps> findImbalance(const Series& series) {
  constexpr double leastShare = 0.05;
  double work = 0;
  double waiting = 0;
  StepLoad worst;
  int64_t worstStep = 0;
  for (int64_t step = 0; step < series.stepCount(); ++step) {
    const StepLoad load = loadAt(series, step);
    if (load.ranks < 2 || std::isnan(load.work)) {
      continue;
    }
    work += load.work;
    waiting += load.waiting();
    if (load.waiting() > worst.waiting()) {
      worst = load;
      worstStep = step;
    }
  }
  if (waiting <= leastShare * (work + waiting)) {
    return {};
  }
  FindingOnSteps found{
      {rules::imbalance,
       {},
       fmt::format(
           "ranks spend {:.0f}% of the attention work waiting for the slowest; most in step "
           "{}, where rank {} has {:.1f} times the mean",
           100 * waiting / (work + waiting), grouped(series.numberAt(worstStep)), worst.slowestRank,
           worst.slowest * static_cast<double>(worst.ranks) / worst.work)}};
  found.finding.step = series.numberAt(worstStep);
  for (const Sighting& file : series.at(worstStep)) {
    if (file.rank == worst.slowestRank) {
      found.marks.push_back({file.file});
    }
  }
  return {std::move(found)};
}

}  // namespace batchscope::run
