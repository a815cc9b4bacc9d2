#pragma once

// A report is the one result of a check. Text, JSON, an audit's lines and the window's views are
// all made from it.

#include <map>
#include <string>
#include <vector>

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/core/origin.h"
#include "engine/core/settings.h"
#include "engine/report/area_result.h"

namespace batchscope {

namespace options {

namespace detail {
inline constexpr auto failLevels = words("error", "warning");
}  // namespace detail

inline constexpr Option ignore{
    .name = "ignore",
    .type = OptionType::TextList,
    .help = "Leave out the findings of this rule",
    .valueName = "RULE",
};

inline constexpr Option failOn{
    .name = "fail-on",
    .type = OptionType::Choice,
    .help = "The least severity that gives exit code 1",
    .defaultValue = "error",
    .choices = detail::failLevels,
};

}  // namespace options

/// Returns the severity that --fail-on names.
Severity leastFailingSeverity(const Settings& settings);

/// Returns whether a finding is as bad as --fail-on.
bool anyFails(const std::vector<Finding>& findings, const Settings& settings);

/// An area applied to a batch and could not check it, as when a setting does not fit the batch.
struct Refusal {
  std::string_view area;
  Error error;
};

struct BatchReport {
  std::string name;  ///< It is empty if the input is one batch.
  Origin origin;
  Settings settings;
  std::vector<AreaResult> results;  ///< They are in the order of the list of areas.

  /// These are the findings of all areas, the worst first, without those that --ignore names.
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
  std::vector<std::string> unused;  ///< These are the tensors that no area has read.
  /// For each role that --map gave to a field of this batch, it says whether an area has read it.
  std::map<std::string, bool> isMappedRoleUsed;
  int64_t ignored = 0;  ///< It counts the findings that --ignore has left out.

  /// A command ends with the first refusal. The window still shows what the other areas made.
  std::vector<Refusal> refusals;

  bool anyAreaApplies() const { return !results.empty(); }

  /// Returns the summary of that type that an area has kept, or null if none has.
  template <class T>
  std::shared_ptr<const T> summary() const {
    for (const AreaResult& result : results) {
      if (const auto* kept = std::any_cast<std::shared_ptr<const T>>(&result.summary)) {
        return *kept;
      }
    }
    return nullptr;
  }

  /// Returns what all areas together have judged.
  Coverage coverage() const;

  /// Returns the first headline that an area has, or "nothing to check".
  std::string headline() const;

  /// Returns the first remark that an area has, or an empty text.
  std::string remark() const;

  /// Throws the Error with which that area refused the batch, if it did.
  void rethrowRefusalOf(std::string_view area) const;

  /// Returns all findings as a view of one area's tokens marks them. A finding about the whole
  /// batch gets its example as an offender, and one whose offenders mean nothing in that view gets
  /// none.
  std::vector<Finding> findingsAsMarkedBy(std::string_view area) const;
};

struct CheckReport {
  std::string source;  ///< It is the input as the user named it.
  std::vector<BatchReport> batches;
  std::optional<AreaResult> total;  ///< It sums up the splits of a dataset that has some.

  std::vector<Finding> findings() const;
  std::vector<Unchecked> unchecked() const;
  int64_t ignored() const;
  Figures figures() const;
  Coverage coverage() const;
  bool anyAreaApplies() const;

  /// Returns whether a finding is as bad as --fail-on.
  bool fails(const Settings& settings) const;

  /// Returns what `check --json` prints.
  std::string toJson() const;
};

}  // namespace batchscope
