#pragma once

// The public header of profiling tables. The rest of the engine, other areas included, may use it.

#include "engine/area/area.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {

const Area& area();

/// Checks all tables, and of an unread shelf one file at a time. The result keeps a ProfileSummary.
AreaCheck checkForReport(const Context& context, const Profile& profile, const Settings& settings);

}  // namespace batchscope::profiling
