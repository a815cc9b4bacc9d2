#pragma once

// An answer, with what the explorer shows beside it.

#include <optional>
#include <vector>

#include "engine/profiling/queries/nearest.h"

namespace batchscope::profiling {

struct Explanation {
  Answer answer;
  /// There is one list for each of the answer's parts, or for the answer itself if it has none.
  std::vector<std::vector<NearRow>> nearRows;
};

/// Throws Error only for a bad --grid.
Explanation explainQuery(const Context& context, const Profile& profile, const Query& query,
                         const Settings& settings);

}  // namespace batchscope::profiling
