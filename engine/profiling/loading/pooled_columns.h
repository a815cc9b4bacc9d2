#pragma once

#include <vector>

#include "engine/profiling/loading/flat_plans.h"

namespace batchscope::profiling {

/// Returns the columns of a tidy table that look like keys, and differ among rows which the plan
/// takes for repeated launches. A column looks like a key if it holds words or whole numbers that
/// recur, and neither its name nor its counting up shows it to number the runs.
std::vector<size_t> pooledColumnsOf(const formats::Sheet& sheet, const FlatPlan& plan);

/// Returns whether a column is the index that pandas writes to CSV or to Parquet.
bool isIndexOfPandas(std::string_view lowerName);

}  // namespace batchscope::profiling
