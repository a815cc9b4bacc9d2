#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "engine/audit/record.h"
#include "engine/core/index_range.h"
#include "engine/core/origin.h"
#include "engine/report/tally.h"

namespace batchscope::audit {

using SharedRecord = std::shared_ptr<const Record>;

struct RunFile {
  SharedRecord record;
  Place place;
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

/// An audit's records, laid out for looking at.
struct Run {
  /// The dumps come first, by step, rank and name, and then the skipped files.
  std::vector<RunFile> files;

  size_t folderLength = 0;  ///< The names of all files share a start of this length.
  Tally summary;

  // The members below cover the dumps alone, and not the skipped files.
  std::array<std::vector<float>, 4> measures;  ///< A value is NaN where a dump does not say.
  std::vector<Verdict> verdicts;

  /// These are the indices at which the steps begin, and then the end. A dump that has no step
  /// counts as a step of its own.
  std::vector<int64_t> stepOffsets;

  bool hasSteps = false;
  std::optional<std::pair<int64_t, int64_t>> ranks;  ///< These are the least and the largest rank.

  int64_t dumpCount() const { return std::ssize(verdicts); }

  const std::vector<float>& valuesOf(Measure measure) const {
    return measures.at(static_cast<size_t>(measure));
  }

  std::string_view shortNameOf(int64_t index) const {
    return std::string_view(files[index].record->file).substr(folderLength);
  }

  /// Returns a file's step and rank, or its short name if it has no step.
  std::string labelOf(int64_t index) const;

  IndexRange stepAround(int64_t dump) const;
  std::optional<int64_t> indexOf(std::string_view file) const;

  /// Finds a file by "STEP", "STEP:RANK" or a part of its name. Throws Error if there is none.
  int64_t find(std::string_view text) const;

  /// Returns the indices of the files that pass the filter, in rising order.
  std::vector<int64_t> select(RunFilter filter) const;

  std::string csvOf(const std::vector<int64_t>& indices) const;
};

Run makeRun(std::vector<SharedRecord> records);

/// Returns the rules that a file breaks, as in "label-leak, eos-masked", or why it was not checked.
std::string remarkOn(const Record& record);

}  // namespace batchscope::audit
