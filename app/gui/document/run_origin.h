#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/audit/report_lines.h"
#include "engine/audit/run.h"
#include "engine/session/session.h"

namespace batchscope::gui {

/// A folder of dumps, or a report with what its first line says.
struct RunOrigin : session::LargeInput {
  std::optional<audit::ReportHeader> header;

  /// Returns where a file that the run names is now. A report may have been moved along with its
  /// dumps.
  std::string placeOf(const std::string& file) const;

  /// Returns the flags that a report was made with.
  Settings settings() const;
};

using DumpReader = std::function<Dump(const Context&, const session::Session&)>;

/// Returns a function that reads a file of a run, and joins it with the shards that it was checked
/// with.
DumpReader readerOfRunFile(std::shared_ptr<const RunOrigin> origin, const audit::Run& run,
                           int64_t index);

}  // namespace batchscope::gui
