#pragma once

#include <string>
#include <vector>

#include "engine/core/progress.h"
#include "engine/core/settings.h"
#include "engine/report/tally.h"

namespace batchscope::audit {

struct Merged {
  Tally summary;
  Settings settings;  ///< The shards were given these flags.
};

/// Writes the report that one audit of all files would have written. Throws Error, naming each
/// shard that is missing or unfinished, and then writes nothing. It also throws if an audit is
/// writing to `output`.
Merged mergeReports(const std::vector<std::string>& paths, const std::string& output,
                    Progress& progress);

}  // namespace batchscope::audit
