#pragma once

#include <string>
#include <vector>

#include "engine/audit/report_lines.h"
#include "engine/audit/steps.h"

namespace batchscope::audit {

/// The steps of one shard of an audit, and which of their files are still to be checked. Each of N
/// shards takes every Nth step, so that all shards get some of each phase of a run.
class ShardSteps {
 public:
  /// Lists the files under `paths` and in --files-from. Obeys --shard.
  ShardSteps(const std::vector<std::string>& paths, const Settings& settings, Progress& progress);

  const StepList& list() const { return list_; }

  const Shard& shard() const { return shard_; }

  /// Returns whether the file at that index of the list is this shard's, and has no record yet.
  bool isToDo(int32_t file) const { return isToDo_[file]; }

  int64_t countToDo() const;

  /// Takes note that a file of the list has a record which still holds.
  void markAsDone(int32_t file) { isDone_[file] = true; }

  /// Decides which files are to be checked: all files of each step in which some file is not marked
  /// as done. The record of a file that is gone stays, as trainers remove their old dumps.
  void settle();

  /// Returns whether a file's record is to stay in this shard's report.
  bool keeps(int32_t file) const { return isKept_[file]; }

  /// Returns the files of the next step that has any to do, or none after the last.
  std::vector<std::string> next();

  /// Adds a file that appeared after the listing to the list that the ending counts. It does
  /// nothing if there are other shards, since they must all agree on the list.
  void addIfLate(const std::string& file);

  /// Returns the ending of the report, with only the size and the digest of the list filled in, and
  /// forgets the list.
  ReportEnding finish();

 private:
  Shard shard_;
  StepList list_;
  std::vector<bool> isDone_;
  std::vector<bool> isKept_;
  std::vector<bool> isToDo_;
  std::vector<std::string> late_;
  int64_t nextStep_;
};

}  // namespace batchscope::audit
