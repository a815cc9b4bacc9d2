#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "engine/audit/record.h"
#include "engine/core/index_range.h"
#include "engine/core/origin.h"
#include "engine/core/settings.h"
#include "engine/report/tally.h"

namespace batchscope::audit {

using SharedRecord = std::shared_ptr<const Record>;

struct RunFile {
  SharedRecord record;
  Place place;
  /// These are the findings across steps that the file shows, as indices into those of its run.
  std::vector<uint8_t> marks;
  int32_t original = -1;  ///< It repeats the file at this index, unless that is negative.
};

/// What is plotted of each dump.
enum class Measure : uint8_t { Tokens, TrainedShare, PaddingShare, Longest };

/// The worst that is known of a dump.
enum class Verdict : uint8_t { Clean, Note, Warning, Unreadable, Error };

/// A choice of the files to list and to step through.
struct RunFilter {
  enum class Kind : uint8_t { Dumps, Faulty, OfRule, Unreadable, Skipped };

  Kind kind = Kind::Dumps;
  const Rule* rule = nullptr;

  bool operator==(const RunFilter&) const = default;
};

/// Dumps that lie side by side and repeat earlier ones.
struct Repeat {
  IndexRange dumps;
  IndexRange originals;
};

/// An audit's records, laid out for looking at.
struct Run {
  /// The dumps come first, by step, rank and name, and then the skipped files.
  std::vector<RunFile> files;

  size_t folderLength = 0;  ///< The names of all files share a start of this length.
  Tally summary;
  std::vector<Finding> findingsOnSteps;

  // The members below cover the dumps alone, and not the skipped files.
  std::array<std::vector<float>, 4> measures;  ///< A value is NaN where a dump does not say.
  std::vector<Verdict> verdicts;
  std::array<int64_t, 5> dumpsOfVerdict{};
  std::vector<Repeat> repeats;
  std::vector<int64_t> driftStarts;  ///< A lasting change begins at each of these dumps.

  /// These are the indices at which the steps begin, and then the end. A dump that has no step
  /// counts as a step of its own.
  std::vector<int64_t> stepOffsets;

  bool hasSteps = false;
  bool hasShards = false;
  std::optional<std::pair<int64_t, int64_t>> ranks;  ///< These are the least and the largest rank.

  int64_t dumpCount() const { return std::ssize(verdicts); }

  int64_t countOf(Verdict verdict) const { return dumpsOfVerdict.at(static_cast<size_t>(verdict)); }

  const std::vector<float>& valuesOf(Measure measure) const {
    return measures.at(static_cast<size_t>(measure));
  }

  std::string_view shortNameOf(int64_t index) const {
    return std::string_view(files[index].record->file).substr(folderLength);
  }

  /// Returns a file's step and rank, or its short name if it has no step.
  std::string labelOf(int64_t index) const;

  /// Returns the findings of a file's record and those across steps that it shows, the worst first.
  std::vector<Finding> findingsOf(int64_t index) const;

  /// Returns the severity of a file's worst finding. One that cannot be read counts as an error.
  std::optional<Severity> worstOf(int64_t index) const;

  /// Returns the rules that a file breaks, as in "label-leak, eos-masked", or why it was not
  /// checked.
  std::string remarkOn(int64_t index) const;

  /// Returns a file for each shard of the group that a file was joined with, in their order and
  /// with that file among them. It returns none unless they are all there.
  std::vector<int64_t> groupOf(int64_t index) const;

  IndexRange stepAround(int64_t dump) const;
  std::optional<int64_t> indexOf(std::string_view file) const;

  /// Finds a file by "STEP", "STEP:RANK" or a part of its name. Throws Error if there is none.
  int64_t find(std::string_view text) const;

  /// Returns the indices of the files that pass the filter, in rising order.
  std::vector<int64_t> select(RunFilter filter) const;

  std::string csvOf(const std::vector<int64_t>& indices) const;
};

/// Sorts the records and judges them as a run. Obeys --ignore. Unless `isWhole`, the records cover
/// only some of the steps, so the rules across steps do not run.
Run makeRun(std::vector<SharedRecord> records, const Settings& settings, bool isWhole);

}  // namespace batchscope::audit
