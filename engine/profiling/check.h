#pragma once

#include "engine/profiling/profile.h"
#include "engine/report/finding.h"

namespace batchscope::profiling {

/// Gives one finding for each rule and table. With --table, the mapping is left out.
Verdicts checkTables(const Context& context, const Profile& profile);

}  // namespace batchscope::profiling
