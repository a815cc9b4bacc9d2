#pragma once

#include <memory>
#include <optional>
#include <string>

#include <QTemporaryDir>

#include "engine/audit/report_lines.h"

namespace batchscope::gui {

/// A folder of dumps, or the report on one.
struct RunOrigin {
  std::string path;
  bool isReport = false;
  std::optional<audit::ReportHeader> header;
  std::shared_ptr<QTemporaryDir> sampleFolder;

  /// Where a file that the run names is now. A report may have been moved along with its dumps.
  std::string placeOf(const std::string& file) const;

  /// The flags that a report was made with.
  Settings settings() const;
};

}  // namespace batchscope::gui
