#pragma once

#include "engine/bev/problem.h"

namespace batchscope::bev {

/// The rules on weights and features, and on the user's own results.
void checkValues(const Context& context, const Problem& problem, Verdicts& verdicts);

}  // namespace batchscope::bev
