#pragma once

#include "engine/bev/problem.h"

namespace batchscope::bev {

/// The rules on supplied intervals and ranks.
void checkRanks(Device& device, const Problem& problem, Verdicts& verdicts);

}  // namespace batchscope::bev
