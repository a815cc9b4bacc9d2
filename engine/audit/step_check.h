#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/audit/record.h"
#include "engine/audit/steps.h"
#include "engine/session/session.h"

namespace batchscope::audit {

struct CheckedFile {
  std::string line;

  /// It is read back from the line, so that a folder and its report cannot disagree.
  Record record;
};

struct CheckedStep {
  std::vector<CheckedFile> files;  ///< They are in the order in which they were given.
  bool lacksShards = false;        ///< A group would be complete if more of its ranks had written.
};

/// Calls some work for each index below a count, side by side, each on a device of its own.
using IndexedWork = std::function<void(size_t index, const Context&, const session::Session&)>;
using ForEach = std::function<void(size_t count, const IndexedWork&)>;

/// Checks the files of one step. Shards are joined and checked as a whole, and the ranks of each
/// micro-batch are held against each other. Throws only Cancelled and DeviceError.
CheckedStep checkStep(const std::vector<std::string>& paths, const RunNames& names,
                      const Settings& settings, const ForEach& forEach);

}  // namespace batchscope::audit
