#pragma once

#include <optional>
#include <string>

#include "engine/audit/report_lines.h"
#include "engine/session/open.h"

namespace batchscope::gui {

/// A folder of dumps, or a report with what its first line says.
struct RunOrigin : session::RunPlace {
  std::optional<audit::ReportHeader> header;

  /// Returns where a file that the run names is now. A report may have been moved along with its
  /// dumps.
  std::string placeOf(const std::string& file) const;

  /// Returns the flags that a report was made with.
  Settings settings() const;
};

}  // namespace batchscope::gui
