#pragma once

#include <string>
#include <vector>

#include "engine/profiling/profile.h"
#include "engine/profiling/queries/answer.h"

namespace batchscope::profiling {

/// A row that did not fit, and what it has in the place of what was asked.
struct NearRow {
  std::string table;
  int64_t row = 0;
  double microseconds = 0;
  std::string text;
};

/// Returns the few rows that come closest to a query that missed on its shapes or its range. Unlike
/// a look-up, this reads every row of the kernel list.
std::vector<NearRow> nearestRows(const Profile& profile, const Answer& answer);

}  // namespace batchscope::profiling
