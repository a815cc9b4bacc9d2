#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/core/option.h"
#include "kernels/device/host_array.h"

namespace batchscope {

class JsonWriter;

enum class Severity : uint8_t { Info, Warning, Error };

std::string_view nameOf(Severity severity);

/// The one declaration of a rule.
struct Rule {
  std::string_view id;
  Severity severity = Severity::Warning;
  std::string_view when;    ///< what it looks for
  std::string_view why;     ///< what harm it does
  std::string_view advice;  ///< what to try
};

/// A setting that removes a finding's cause.
struct Cure {
  std::string label;
  const Option* option = nullptr;
  std::string value;
};

/// The few values around an offender, as a compiler shows a line.
struct Excerpt {
  struct Line {
    std::string name;
    std::vector<int64_t> values;
    bool holdsTokens = false;
  };

  struct Column {
    int64_t index = 0;
    bool startsSpan = false;
    bool isPadding = false;
  };

  std::vector<Column> columns;
  std::vector<Line> lines;
  int64_t focus = 0;  ///< the offender's index
  std::string remark;
};

struct Finding {
  explicit Finding(const Rule& broken) : rule(&broken), severity(broken.severity) {}

  const Rule* rule;
  Severity severity;
  std::string message;  ///< what was seen and what was expected, in numbers
  int64_t count = 1;
  std::string tensor;  ///< its name in the dump, or empty
  std::optional<int64_t> row;
  std::optional<int64_t> index;
  std::string cause;  ///< a word for what explains it, where a rule tries several
  std::string field;  ///< the setting or key at fault, where a rule compares several
  /// What views mark, rising. Tokens are given as flat indices into the batch's rows.
  HostArray<int64_t> offenders;
  /// For a finding about the whole batch: a token that shows it well.
  std::optional<int64_t> example;
  std::optional<Excerpt> excerpt;
  std::optional<Cure> cure;
  std::string batch;  ///< its name, if the dump holds several
};

/// A rule that could not run. Not checked is not clean.
struct Unchecked {
  const Rule* rule = nullptr;
  std::string lacks;  ///< completes "it needs ..."
};

/// Nothing if there are no findings.
std::optional<Severity> worstOf(const std::vector<Finding>& findings);

/// Each thing that is lacking, with the rules that need it, by their ids without the area.
std::vector<std::pair<std::string, std::vector<std::string>>> byLack(
    const std::vector<Unchecked>& unchecked);

/// "1 error, 2 warnings", or "no findings".
std::string tallyText(const std::vector<Finding>& findings);

/// Writes the key `findings` and its array.
void writeFindings(JsonWriter& json, const std::vector<Finding>& findings);

/// Likewise `not_checked`.
void writeUnchecked(JsonWriter& json, const std::vector<Unchecked>& unchecked);

}  // namespace batchscope
