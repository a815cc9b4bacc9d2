#pragma once

#include <chrono>
#include <string>

#include "engine/audit/report_lines.h"
#include "engine/audit/sorted_lines.h"
#include "engine/audit/summary.h"
#include "engine/formats/descriptor.h"
#include "engine/report/tally.h"

namespace batchscope::audit {

/// Returns whether a report of these files is to be written at `path`. One that has checked no file
/// never replaces another. Throws Error if no file was even meant as a dump.
bool isWorthReport(const Tally& tally, const std::string& path);

/// Throws Error unless a report may take the place of what is at `path`.
void requireRoomForReport(const std::string& path);

/// Appends to a report, one whole line at a time, so that being killed loses none that was written.
/// Throws Error, naming the file.
class ReportAppender {
 public:
  /// Opens or creates the report, and writes nothing yet. Refuses a file that another audit is
  /// writing.
  explicit ReportAppender(std::string path);

  void start(const ReportHeader& header);

  /// Drops everything after the line whose text ends at that offset.
  void goOnAfter(int64_t endOfLine);

  void append(std::string_view line);

  /// Returns once all is on the disk.
  void flush();

 private:
  using Clock = std::chrono::steady_clock;

  void cutAt(int64_t size);
  [[noreturn]] void failToWrite() const;

  std::string path_;
  formats::Descriptor file_;
  Clock::time_point flushed_ = Clock::now();
};

/// A hold that keeps every audit from writing to the report at a path, if there is one, for as long
/// as the hold lives.
class ReportHold {
 public:
  /// Throws Error if an audit is writing to the report.
  explicit ReportHold(const std::string& path);

 private:
  formats::Descriptor file_;
};

/// Judges the records of a finished report as a whole, and returns its last line.
std::string endingLineOf(ReportEnding ending, const ReportHeader& header, Summary& summary);

/// Writes a whole report at once, or nothing, and completes the ending from its records. Without an
/// ending, the report is unfinished.
Tally writeReport(const std::string& path, const ReportHeader& header, SortedLines& records,
                  std::optional<ReportEnding> ending, Progress& progress);

}  // namespace batchscope::audit
