#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "engine/report/figures.h"
#include "engine/report/finding.h"

namespace batchscope {

/// The files that something is true of, and what was said of the first of them in natural order.
struct FileCount {
  int64_t files = 0;
  std::string firstFile;
  std::string firstMessage;

  void merge(const FileCount& other);
};

struct RuleTally : FileCount {
  const Rule* rule = nullptr;
  Severity worst = Severity::Info;
};

/// What the checks of many files add up to. The result does not depend on the order of the files.
class Tally {
 public:
  /// Adds a file that was checked. Its findings must have the worst first.
  void addChecked(const std::string& file, const std::vector<Finding>& findings,
                  const RuleList& unchecked, const Figures& figures);

  /// Adds what was not judged of a checked file, and the notes on its reading. Either may be empty.
  void addRemarks(const std::string& file, const std::string& missed,
                  const std::vector<std::string>& notes);

  void addUnreadable(const std::string& file, const std::string& reason);
  void addSkipped(const std::string& file, const std::string& reason);

  /// Adds that a checked file could not be held against the other steps, and why.
  void addUncompared(const std::string& file, const std::string& reason);

  /// Takes what the rules across files have found, once all files are added.
  void setFindingsAcrossFiles(std::vector<Finding> findings) { acrossFiles_ = std::move(findings); }

  const std::vector<Finding>& findingsAcrossFiles() const { return acrossFiles_; }

  int64_t files() const { return checked_ + unreadable_.files + skipped_.files; }

  int64_t checked() const { return checked_; }

  const FileCount& unreadable() const { return unreadable_; }

  const FileCount& skipped() const { return skipped_; }

  /// Counts the checked files whose labels, or what stands for them, were not judged.
  const FileCount& unjudged() const { return unjudged_; }

  const FileCount& withNotes() const { return withNotes_; }

  const FileCount& uncompared() const { return uncompared_; }

  /// Counts the checked files whose worst finding has that severity.
  int64_t filesWith(Severity worst) const { return byWorst_.at(static_cast<size_t>(worst)); }

  const Figures& totals() const { return totals_; }

  /// Returns the rules that found something: the worst first, and then the commonest.
  std::vector<RuleTally> rules() const;

  /// For the id of each rule that could not always run, counts the files in which it could not.
  const std::map<std::string_view, int64_t>& unchecked() const { return unchecked_; }

  /// Returns whether a file is unreadable, or any finding has that severity or a worse one.
  bool fails(Severity least) const;

  /// Returns a text such as "1,200 files · 3 with errors · 1 unreadable".
  std::string headline() const;

  /// Returns what `audit --json` prints.
  std::string toJson() const;

 private:
  void mergeRule(const RuleTally& other);

  int64_t checked_ = 0;
  FileCount unreadable_;
  FileCount skipped_;
  FileCount unjudged_;
  FileCount withNotes_;
  FileCount uncompared_;
  std::vector<Finding> acrossFiles_;
  std::array<int64_t, 3> byWorst_{};
  Figures totals_;
  std::map<std::string_view, RuleTally> rules_;
  std::map<std::string_view, int64_t> unchecked_;
};

}  // namespace batchscope
