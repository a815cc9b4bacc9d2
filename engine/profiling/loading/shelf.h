#pragma once

// A shelf is a folder tree of flat files, such as one of aiconfigurator's systems. Opening it only
// lists them.

#include <functional>
#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Returns whether a folder holds tables, as opposed to the dumps of a run or a dataset's files.
bool isShelfFolder(const std::string& folder, const Settings& settings);

/// Lists a folder's tables, and reads the one that --table names, if that is just one. Throws Error
/// if there are none.
Profile openShelf(const std::string& folder, const Settings& settings, Progress& progress);

/// Returns the entries that --table names: all of them, the one of that name, or those whose paths
/// have all its parts, as gemm/vllm/0.24.0/gemm_perf has vllm/gemm. Throws Error if there are none.
std::vector<const ShelfEntry*> chosenEntriesOf(const Profile& shelf, const Settings& settings);

/// Reads one file, whose tables are then named after its entry. A file that cannot be read gives a
/// bad table.
Profile loadShelfEntry(const ShelfEntry& entry, const Settings& settings, Progress& progress);

/// Reads the chosen files one by one, and passes over those that lack a column of --where. Throws
/// Error if all do.
void forEachFileOf(const Profile& shelf, const Settings& settings, Progress& progress,
                   const std::function<void(Profile)>& take);

/// Returns the shelf with the tables of all its chosen files, but for those that have no rows.
Profile withChosenFilesRead(Profile shelf, const Settings& settings, Progress& progress);

}  // namespace batchscope::profiling
