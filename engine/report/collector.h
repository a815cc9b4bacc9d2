#pragma once

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "engine/report/finding.h"

namespace batchscope {

/// Something that a rule cannot do without.
struct Need {
  bool isMet = false;
  std::string_view what;  ///< These words complete the sentence "It needs ...".
  /// It is set if a batch without it cannot have the fault at all, as one without offsets has none
  /// that are out of order. The rule is then not listed as unchecked.
  bool isPremise = false;
};

/// The rules of every area report here what they find, and why they could not run.
class Collector {
 public:
  Collector() = default;

  /// Goes on after verdicts that were reached earlier.
  explicit Collector(Verdicts earlier) : verdicts_(std::move(earlier)) {}

  /// The reference that these return holds until the next finding is added.
  Finding& add(Finding finding);
  Finding& add(const Rule& rule, std::string tensor, std::string message);

  /// Drops the finding if this function has already taken one of the same rule, tensor and field.
  void addOnce(Finding finding);

  /// Records that the rules could not run. A rule is listed once for each different lack.
  void skip(const RuleList& rules, std::string_view lack);

  /// Skips only those of the rules that have neither a finding nor another lack yet.
  void skipRemaining(const RuleList& rules, std::string_view lack);

  /// Returns whether all needs are met. If they are not, the rule is skipped for the first one,
  /// unless any that is not met is a premise.
  bool canRun(const Rule& rule, std::initializer_list<Need> needs);

  bool has(const Rule& rule) const;
  bool hasError(const Rule& rule) const;

  bool hasError() const { return worstOf(verdicts_.findings) == Severity::Error; }

  bool hasFindings() const { return !verdicts_.findings.empty(); }

  /// Hands over all that was collected, in the order in which it came.
  Verdicts finish() { return std::move(verdicts_); }

 private:
  Verdicts verdicts_;
  std::set<std::tuple<const Rule*, std::string, std::string>> addedOnce_;
};

}  // namespace batchscope
