#pragma once

#include <vector>

#include "engine/formats/text/sheet.h"

namespace batchscope::formats {

/// Returns the rows that only sum up others, such as totals, subtotals and averages, in order.
std::vector<int64_t> rowsOfTotals(const Sheet& sheet);

/// Returns whether a cell labels a statistic, as "mean", "max" and "75%" do.
bool labelsStatistic(std::string_view cell);

}  // namespace batchscope::formats
