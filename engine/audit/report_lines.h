#pragma once

// A report has a line for its header, one for the record of each file, and an ending once it is
// whole.

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "engine/audit/record.h"
#include "engine/audit/stamp.h"
#include "engine/report/report.h"

namespace batchscope::audit {

struct Shard {
  int64_t index = 0;
  int64_t count = 1;

  /// Reads a shard from the text "I/N". Throws Error, naming the flag.
  static Shard parse(std::string_view text);

  std::string text() const;

  bool operator==(const Shard&) const = default;
};

/// Returns the options of `check` that apply to dumps.
OptionList dumpCheckOptions();

/// The first line of a report, which says what the audit was asked to do.
struct ReportHeader {
  using Flags = std::map<std::string, std::vector<std::string>>;

  std::string directory;  ///< Relative paths start here.
  std::vector<std::string> paths;
  std::string filesFrom;
  Flags flags;  ///< These are the flags of `check`.
  Shard shard;
  /// It is the checksum of the tokenizer's files. It is empty without a tokenizer, and in older
  /// reports.
  std::string tokenizerChecksum;

  static Flags flagsOf(const Settings& settings);

  /// Returns the flags as settings, without those that this release does not know. Throws Error for
  /// a bad value.
  Settings settings() const;

  /// Returns the flags that differ, as in "--cp, --pad-id", or an empty text if none does.
  std::string flagsThatDiffer(const ReportHeader& other) const;

  /// Returns whether both audits have a checksum of their tokenizer, and the two differ.
  bool hadOtherTokenizer(const ReportHeader& other) const;

  /// Returns whether `file` is still where this audit found it, while from the directory of `other`
  /// the same name leads to another file or to none.
  bool meansOtherFile(const std::string& file, const ReportHeader& other) const;
};

struct ReportEnding {
  int64_t files = 0;       ///< It counts the records above the ending.
  int64_t listed = 0;      ///< It counts the files of all shards.
  std::string listDigest;  ///< It is a hash of the names of those files.
  /// These are the findings across files. They are written for other programs, and not read back.
  std::vector<Finding> findings;
};

// Each of these returns a line of a report, without its newline.
std::string lineOf(const ReportHeader& header);
std::string lineOf(const ReportEnding& ending);
std::string lineOf(const Record& record);

/// The monostate is a line about the report that this release has no use for.
using ReportLine = std::variant<std::monostate, ReportHeader, Record, ReportEnding>;

/// Parses one line of a report. Throws Error, with a clause such as "is no JSON object", if no
/// audit wrote it, and LimitError for a header of a later format.
ReportLine parseReportLine(std::string_view line);

}  // namespace batchscope::audit
