#pragma once

// The lines of a report: a header, a record for each file, and an ending once it is whole.

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "engine/audit/record.h"
#include "engine/report/report.h"

namespace batchscope::audit {

struct Shard {
  int64_t index = 0;
  int64_t count = 1;

  /// From "I/N". Throws Error, naming the flag.
  static Shard parse(std::string_view text);

  std::string text() const;

  bool operator==(const Shard&) const = default;
};

/// The options of `check` that apply to dumps.
OptionList dumpCheckOptions();

/// What was asked for.
struct ReportHeader {
  using Flags = std::map<std::string, std::vector<std::string>>;

  std::string directory;  ///< where relative paths start
  std::vector<std::string> paths;
  std::string filesFrom;
  Flags flags;  ///< of `check`
  Shard shard;

  static Flags flagsOf(const Settings& settings);

  /// Flags that this release does not know are left out. Throws Error for a bad value.
  Settings settings() const;

  /// "--cp, --pad-id", or empty.
  std::string flagsThatDiffer(const ReportHeader& other) const;

  /// Whether `file` is still where this audit found it, and is another file, or none, to `other`.
  bool meansOtherFile(const std::string& file, const ReportHeader& other) const;
};

struct ReportEnding {
  int64_t files = 0;       ///< the records above it
  int64_t listed = 0;      ///< the files of all shards
  std::string listDigest;  ///< of their names
};

// Each is without its newline.
std::string lineOf(const ReportHeader& header);
std::string lineOf(const ReportEnding& ending);
std::string lineOfChecked(const std::string& file, const CheckReport& report);
std::string lineOfUnchecked(const std::string& file, Status status, std::string_view reason);

/// The monostate is a line about the report that this release has no use for.
using ReportLine = std::variant<std::monostate, ReportHeader, Record, ReportEnding>;

/// Throws Error, saying what it is not, for a line that no audit wrote; LimitError for a header of
/// a later format.
ReportLine parseReportLine(std::string_view line);

}  // namespace batchscope::audit
