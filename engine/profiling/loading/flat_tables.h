#pragma once

#include <memory>
#include <vector>

#include "engine/profiling/loading/flat_plans.h"

namespace batchscope::profiling {

/// Reads a table for each plan. Throws Error if the sheet's numbers are ambiguous.
std::vector<Table> readFlatTables(const std::shared_ptr<const formats::Sheet>& sheet,
                                  const std::vector<FlatPlan>& plans, const Settings& settings,
                                  Progress& progress);

}  // namespace batchscope::profiling
