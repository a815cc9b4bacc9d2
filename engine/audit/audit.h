#pragma once

#include <string>
#include <vector>

#include "engine/audit/checker.h"
#include "engine/report/tally.h"

namespace batchscope::audit {

/// Hands `visit` the files under `paths` and in --files-from, in natural order. Obeys --shard.
void listFiles(const std::vector<std::string>& paths, const Settings& settings, Progress& progress,
               const std::function<void(const std::string&)>& visit);

/// Checks those files, and writes the report of -o as it goes. Obeys --resume. The summary is of
/// all that the report then holds. Throws Error.
Tally runAudit(const std::vector<std::string>& paths, const Settings& settings, Checker& checker,
               Progress& progress);

}  // namespace batchscope::audit
