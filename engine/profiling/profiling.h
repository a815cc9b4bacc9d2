#pragma once

// The rest of the engine, other areas included, may use this much of profiling tables.

#include "engine/area/area.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {

const Area& area();

/// Checks all tables. The result keeps a ProfileSummary.
AreaCheck checkForReport(const Context& context, const Profile& profile);

}  // namespace batchscope::profiling
