#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/core/option.h"
#include "engine/report/coverage.h"
#include "kernels/device/host_array.h"

namespace batchscope {

enum class Severity : uint8_t { Info, Warning, Error };

std::string_view nameOf(Severity severity);

/// The one declaration of a rule. It stands in the file of its family, beside its check.
struct Rule {
  std::string_view id;
  Severity severity = Severity::Warning;  ///< Its findings can be no worse than this.
  std::string_view when;                  ///< It says what the rule looks for.
  std::string_view why;                   ///< It says what harm the fault does.
  std::string_view advice;                ///< It says what the user might try.
};

using RuleList = std::vector<const Rule*>;

/// A setting that removes a finding's cause.
struct Cure {
  std::string label;
  const Option* option = nullptr;
  std::string value;
};

/// The few values around an offender, which are shown as a compiler shows a line.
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
  int64_t focus = 0;  ///< This is the index of the offender.
  std::string remark;
};

/// Where the first offender of a joined batch was before it was joined.
struct PlaceInShard {
  int64_t shard = 0;
  int64_t rank = 0;
  int64_t index = 0;  ///< It counts within its row of that shard.
};

/// Tells apart the findings of one check. Findings from several chunks of a dataset are merged if
/// they have the same key.
struct FindingKey {
  std::string_view rule;
  std::string tensor;
  uint32_t variant = 0;

  auto operator<=>(const FindingKey&) const = default;
};

struct Finding {
  explicit Finding(const Rule& broken) : rule(&broken), severity(broken.severity) {}

  Finding(const Rule& broken, std::string tensorName, std::string text)
      : rule(&broken),
        severity(broken.severity),
        message(std::move(text)),
        tensor(std::move(tensorName)) {}

  FindingKey key() const { return {rule->id, tensor, variant}; }

  const Rule* rule;
  Severity severity;
  std::string message;  ///< It says what was seen and what was expected, in numbers.
  int64_t count = 1;
  std::string tensor;  ///< It names the tensor, table or file at fault, if there is one.
  std::optional<int64_t> row;
  std::optional<int64_t> index;
  std::optional<PlaceInShard> inShard;
  uint32_t variant = 0;  ///< It differs among the findings that a rule may have on one tensor.
  int64_t rowCount = 0;  ///< So many rows of a dataset offend.
  std::vector<int64_t> firstRows;  ///< These are the first few of them.
  std::optional<int64_t> step;     ///< A finding across the files of a run begins at this step.
  std::string cause;  ///< It is a word for the explanation, where a rule tries several.
  std::string field;  ///< It names the setting or key at fault, where a rule compares several.
  /// Views mark these. They are in rising order, and tokens are given as flat indices into the
  /// batch's rows.
  HostArray<int64_t> offenders;
  /// A finding about the whole batch has no offenders, and names a token that shows it well.
  std::optional<int64_t> example;
  std::optional<Excerpt> excerpt;
  std::optional<Cure> cure;
  /// These rules of other areas report the same fault. If one of them does, this finding is
  /// dropped.
  std::vector<std::string_view> yieldsTo;
  std::string batch;      ///< It names the finding's batch, if the input holds several.
  std::string_view area;  ///< This area's check has found it.
};

/// A rule that could not run. What was not checked must not pass for clean.
struct Unchecked {
  const Rule* rule = nullptr;
  std::string lacks;  ///< These words complete the sentence "It needs ...".
};

/// What some rules have found, and which of them could not run.
struct Verdicts {
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
};

/// Returns the severity of the worst finding, or nothing if there are no findings.
std::optional<Severity> worstOf(const std::vector<Finding>& findings);

/// Sorts the worst findings to the front. Findings of the same severity keep their order.
void sortWorstFirst(std::vector<Finding>& findings);

/// Returns each thing that is lacking, with the rules that need it, by their ids without the area.
std::vector<std::pair<std::string, std::vector<std::string>>> byLack(
    const std::vector<Unchecked>& unchecked);

/// Returns a text such as "1 error, 2 warnings", or "no findings".
std::string tallyText(const std::vector<Finding>& findings);

/// Returns that text with what was judged, as in "no findings in labels and padding" or "1 warning;
/// no labels in this dump".
std::string verdictText(const std::vector<Finding>& findings, const Coverage& coverage);

}  // namespace batchscope
