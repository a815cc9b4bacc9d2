#pragma once

// These functions read the report of an audit.

#include <functional>
#include <optional>
#include <string>

#include "engine/audit/report_lines.h"

namespace batchscope::audit {

/// What a report says of itself.
struct ReportFacts {
  std::optional<ReportHeader> header;
  std::optional<ReportEnding> ending;  ///< It is set only if nothing follows it.
  int64_t records = 0;

  /// The text of the last record, or else of the header, ends at this offset.
  int64_t endOfRecords = 0;

  bool isUtf16 = false;

  bool isFinished() const { return header && ending && ending->files == records; }
};

using RecordVisit = std::function<void(Record record, std::string_view line)>;

/// Hands each record of a report to `visit`. A last line that is cut off is left out. Throws Error,
/// naming the file and the line, for any other damage.
ReportFacts readReport(const std::string& path, Progress& progress, const RecordVisit& visit);

/// Reads only the first line of a report, and returns nothing unless that is a header.
std::optional<ReportHeader> readReportHeader(const std::string& path);

}  // namespace batchscope::audit
