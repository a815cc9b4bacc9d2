#pragma once

// The readers of profilers' own output. Each turns it into a sheet with one launch in each row.

#include <string>
#include <vector>

#include "engine/formats/reading.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {

inline constexpr std::string_view launchTimeColumn = "time_us";

struct Launches {
  std::string name;  ///< If it is empty, the table is named after its file.
  formats::Sheet sheet;
  std::vector<std::string> axes;  ///< The outermost comes first, and curves run along the last.
  std::vector<std::string> keys;
  std::vector<std::string> pooled;  ///< See Table::pooledColumns.
};

struct Profiler {
  Layout layout = Layout::Unknown;

  /// Says of the start of a text, in lower case, whether the profiler wrote it.
  bool (*wrote)(std::string_view head) = nullptr;

  /// Throws Error, saying how to record what is lacking, if the text holds no launch.
  std::vector<Launches> (*read)(std::string_view text, formats::Reading& reading) = nullptr;
};

/// Returns the profiler that wrote a text, going by its start, or null.
const Profiler* profilerThatWrote(std::string_view text);

Profiler ncclTestsProfiler();
Profiler nsysProfiler();
Profiler ncuProfiler();
Profiler torchProfiler();

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace batchscope::profiling
