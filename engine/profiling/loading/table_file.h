#pragma once

// One file of measurements, in whatever container: CSV, Parquet, or a profiler's own output.

#include <filesystem>
#include <string>

#include "engine/core/error.h"
#include "engine/formats/reading.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {

inline constexpr std::string_view pointerText =
    "is a Git LFS pointer, not the file that it stands for";

inline std::string pointerRefusal() {
  return fmt::format("{}. Run git lfs pull.", pointerText);
}

inline bool isFolder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

/// Decodes a table's bytes. If they are no text, it throws an Error that says what they are.
std::string textOfTable(std::string bytes);

/// Makes a table a bad one, for the reason that an Error gives.
void markUnreadable(Table& table, const Error& error);

/// Returns a file's name without its extensions, which is also the name of its table.
std::string stemOfTable(const std::filesystem::path& path);

/// Reads a file's tables. An LFS pointer gives one table with that defect, and a file of no known
/// layout gives one without curves. Its Errors do not name the file.
Profile loadTableFile(const formats::SharedByteSource& input, const Settings& settings,
                      formats::Reading& reading);

/// Returns whether a regular file starts as a table of a known layout does, or as an LFS pointer.
bool startsAsKnownTable(const std::string& path, const Settings& settings);

}  // namespace batchscope::profiling
