#pragma once

// From a path to a Profile.

#include <string>

#include "engine/profiling/loading/database_folder.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Returns whether `check` takes the input for profiling tables, and not for a dump or a dataset.
bool isProfilingInput(const std::string& path, const Settings& settings);

/// Reads a database, a flat file or a shelf. A flat file that is an LFS pointer gives one table
/// with that defect, and one of no known layout gives one without curves. Throws Error, naming the
/// file.
Profile loadProfile(const std::string& path, const Settings& settings, Progress& progress);

// Each of these throws Error, naming the file, unless what it says holds.

void requireKnownLayout(const Profile& profile);
void requireNoFlatPointer(const Profile& profile);
void requireColumnsOfConditions(const Profile& profile);

/// Throws Error unless `path` is a folder with a mapping, or that mapping.
void requireDatabasePath(const std::string& path);

/// Throws Error, saying why, if the tables can be read and hold no measured row.
void requirePoints(const Profile& profile, const Settings& settings);

}  // namespace batchscope::profiling
