#pragma once

// Holds a user's own results against float64 sums, and looks for what explains a difference.

#include "engine/bev/problem.h"

namespace batchscope::bev {

void checkOutput(const Context& context, const Problem& problem, const ReferenceSums& reference,
                 Verdicts& verdicts);

void checkGradients(const Context& context, const Problem& problem, Verdicts& verdicts);

}  // namespace batchscope::bev
