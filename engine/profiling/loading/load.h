#pragma once

// From files to a Profile. Each file is parsed once.

#include <map>
#include <string>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Whether `check` takes the input for profiling tables, and not for a dump.
bool isProfilingInput(const std::string& path, const Settings& settings);

/// A database's folder or its op_mapping.yaml, or a flat file. A flat file that is an LFS pointer
/// gives one table with that defect, and one of no known layout gives one without curves. Throws
/// Error, naming the file.
Profile loadProfile(const std::string& path, const Settings& settings, Progress& progress);

/// A database from the contents of its files, by their names.
Profile loadDatabase(const std::string& source, const std::map<std::string, std::string>& files,
                     const Settings& settings, Progress& progress);

// Each of these throws Error, naming the file, unless what it says holds.
void requireKnownLayout(const Profile& profile);
void requireNoFlatPointer(const Profile& profile);

/// Throws Error unless `path` is a folder, or the mapping in one.
void requireDatabasePath(const std::string& path);

/// Throws Error, saying why, if the tables can be read and hold no measured row.
void requirePoints(const Profile& profile, const Settings& settings);

}  // namespace batchscope::profiling
