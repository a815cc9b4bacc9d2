#pragma once

#include <vector>

#include "engine/profiling/answer.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Answers each query from a database, by --method, --grid, --exact and --no-padding. A miss is an
/// answer too. Throws Error only for a bad --grid.
std::vector<Answer> lookUp(const Context& context, const Profile& profile,
                           const std::vector<Query>& queries, const Settings& settings);

}  // namespace batchscope::profiling
