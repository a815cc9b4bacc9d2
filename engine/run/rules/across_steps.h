#pragma once

// These rules hold the steps of a run against each other. They go by the records alone, so they run
// once all files have been checked, or merged.

#include "engine/run/history.h"

namespace batchscope::run {

namespace rules {
extern const Rule batchRepeated;
extern const Rule drift;
extern const Rule imbalance;
}  // namespace rules

std::vector<FindingOnSteps> findRepeats(const Series& series);
std::vector<FindingOnSteps> findDrift(const Series& series);
std::vector<FindingOnSteps> findImbalance(const Series& series);

}  // namespace batchscope::run
