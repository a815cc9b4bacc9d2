#pragma once

// The files of one step are checked together, since its ranks are joined and compared.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/origin.h"
#include "engine/join/ranks.h"

namespace batchscope::audit {

/// What the names of all files of a run say together.
struct RunNames {
  std::string folder;  ///< All names start with it, and steps and ranks are read from the rest.
  join::RunRanks ranks;
  /// The habits cannot be read from the names. They are learnt from the first steps, for each
  /// series of names.
  std::map<std::string, join::Habit> habits;

  std::string_view shortNameOf(std::string_view file) const {
    return file.starts_with(folder) ? file.substr(folder.size()) : file;
  }

  /// Returns a key that the files of one step share. It is the step in the name. For a name with
  /// only a rank, it is a negative hash that all names share which differ only in their rank. A
  /// name with neither has no key.
  std::optional<int64_t> stepKeyOf(std::string_view file) const;

  std::optional<int64_t> rankOf(std::string_view file) const {
    return ranks.numberOf(rankInName(shortNameOf(file)));
  }

  /// Takes note of a file's rank, unless the file is plainly a log of no step.
  void addRankOf(std::string_view file);
};

/// Files in natural order, shared out among their steps. The steps are in the order of their first
/// files.
class StepList {
 public:
  StepList() = default;
  explicit StepList(std::vector<std::string> files);

  const std::vector<std::string>& files() const { return files_; }

  const RunNames& names() const { return names_; }

  int64_t stepCount() const { return std::ssize(offsets_) - 1; }

  /// Returns the indices of a step's files, in rising order.
  std::span<const int32_t> filesOf(int64_t step) const {
    return std::span(order_).subspan(offsets_[step], offsets_[step + 1] - offsets_[step]);
  }

  std::optional<int32_t> indexOf(const std::string& file) const;

  /// Returns the key of the latest step, which a trainer may still be writing.
  std::optional<int64_t> newestKey() const { return newestKey_; }

 private:
  std::vector<std::string> files_;
  RunNames names_;
  std::vector<int32_t> order_;
  std::vector<int32_t> offsets_{0};
  std::optional<int64_t> newestKey_;
};

/// Shares the members of a step out among its micro-batches.
std::vector<join::MicroBatch> microBatchesOf(std::vector<join::Member> members,
                                             const RunNames& names);

}  // namespace batchscope::audit
