#pragma once

// A training run's dumps, and audits of them.

#include <string>
#include <vector>

#include "engine/audit/record.h"
#include "engine/report/tally.h"
#include "tests/support/builders.h"

namespace batchscope::test {

/// Returns a dump as JSON. Its one row has that many tokens, of which the first is not trained, and
/// two slots of padding. Dumps of different variants hold different samples.
std::string cleanDump(int64_t tokens = 6, int64_t variant = 0);

/// Returns the row of cleanDump with its padding trained, which breaks packing.padding-supervised.
std::string faultyDump(int64_t tokens = 6, int64_t variant = 0);

/// The beginning of a dump.
std::string cutDump();

/// Writes run/step_S/rank_R.json, from step 0. Each has 6 + S tokens. Returns the folder.
std::string writeCleanRun(const Scratch& scratch, int64_t steps, int64_t ranks = 1);

/// Writes a few dumps of every status into run/. Returns the folder.
std::string writeMixedRun(const Scratch& scratch);

/// `flagWords` may have --shard, --resume and --jobs, and the flags of check.
Tally auditInto(const std::string& report, const std::vector<std::string>& paths,
                std::string_view flagWords = {}, Progress* progress = nullptr);

std::vector<audit::Record> recordsIn(const std::string& report);

}  // namespace batchscope::test
