#pragma once

#include <string>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Returns a table without rows, whose kind and keys follow from its name and the mapping.
Table describeTable(const std::string& name, const Mapping& mapping);

/// Fills a table that has its sheet, or gives it a defect. Throws Error for ambiguous numbers.
void readDatabaseTable(Table& table, const Settings& settings);

}  // namespace batchscope::profiling
