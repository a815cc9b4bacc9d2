#pragma once

#include <vector>

#include "engine/core/finding.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {

struct Verdicts {
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
};

/// One finding for each rule and table. With --table, the mapping is left out.
Verdicts checkTables(const Context& context, const Profile& profile);

}  // namespace batchscope::profiling
