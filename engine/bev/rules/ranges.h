#pragma once

// These read the ranks and the intervals of a dump, and report those that lie out of range.

#include "engine/bev/problem.h"

namespace batchscope::bev {

Ranks readSuppliedRanks(const Context& context, const Problem& problem, Collector& collector);
Intervals readSuppliedIntervals(const Context& context, const PoolingInput& input,
                                Collector& collector);

}  // namespace batchscope::bev
