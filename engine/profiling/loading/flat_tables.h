#pragma once

// One file of measurements: from aiconfigurator, from Vidur, or any tidy CSV.

#include <memory>
#include <string>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Whether a column name, in lower case, shows its line to be a flat table's header.
bool isFlatHeaderCell(std::string_view name, const Settings& settings);

Layout layoutOf(const formats::Sheet& sheet, const Settings& settings);

/// Of a file of a known layout, all tables or that of --table. Throws Error for a missing column.
std::vector<Table> readFlatTables(const std::string& stem,
                                  const std::shared_ptr<const formats::Sheet>& sheet,
                                  const Settings& settings, Progress& progress);

/// Throws Error unless --table is absent or one of `names`.
void requireChosenTable(const std::vector<std::string>& names, const Settings& settings);

}  // namespace batchscope::profiling
