#pragma once

// A database: an op_mapping.yaml, and a table for each kernel.

#include <filesystem>
#include <map>
#include <string>

#include "engine/formats/reading.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Returns whether a path is an op_mapping.yaml, or a folder that has one.
bool isDatabasePath(const std::filesystem::path& path);

/// Reads the database at such a path.
Profile loadDatabaseFolder(const std::string& path, const Settings& settings,
                           formats::Reading& reading);

/// Reads a database from the contents of its files, by their names.
Profile loadDatabase(const std::string& source, const std::map<std::string, std::string>& files,
                     const Settings& settings, Progress& progress);

}  // namespace batchscope::profiling
