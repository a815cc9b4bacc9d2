#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "engine/audit/record.h"
#include "engine/core/settings.h"

namespace batchscope::audit {

/// The files that something is true of.
struct Tally {
  int64_t files = 0;
  std::string firstFile;  ///< in natural order
  std::string firstMessage;

  void add(const std::string& file, const std::string& message);
};

struct RuleTally : Tally {
  const Rule* rule = nullptr;
  Severity worst = Severity::Info;
};

/// What records add up to, in whatever order they come.
class AuditSummary {
 public:
  void add(const Record& record);

  int64_t files() const { return checked_ + unreadable_.files + skipped_.files; }

  int64_t checked() const { return checked_; }

  const Tally& unreadable() const { return unreadable_; }

  const Tally& skipped() const { return skipped_; }

  /// Of the checked files, those whose worst finding is that bad.
  int64_t filesWith(Severity worst) const { return byWorst_.at(static_cast<size_t>(worst)); }

  const Figures& totals() const { return totals_; }

  /// The worst first, and then the commonest.
  std::vector<RuleTally> rules() const;

  /// For each rule that could not always run, the files in which it could not.
  const std::map<std::string_view, int64_t>& unchecked() const { return unchecked_; }

  /// Whether a file is unreadable, or has a finding as bad as --fail-on.
  bool fails(const Settings& settings) const;

  /// "1,200 files · 3 with errors · 1 unreadable"
  std::string headline() const;

  std::string toJson() const;

 private:
  int64_t checked_ = 0;
  Tally unreadable_;
  Tally skipped_;
  std::array<int64_t, 3> byWorst_{};
  Figures totals_;
  std::map<std::string_view, RuleTally> rules_;
  std::map<std::string_view, int64_t> unchecked_;
};

}  // namespace batchscope::audit
