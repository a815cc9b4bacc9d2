#pragma once

// What the rules across steps remember of a run. It takes 56 bytes for each file.

#include <deque>
#include <map>
#include <ranges>
#include <string>
#include <vector>

#include "engine/core/index_range.h"
#include "engine/report/figures.h"
#include "engine/report/finding.h"
#include "engine/report/traits.h"

namespace batchscope::run {

/// One file of a run. A figure is NaN if the file does not say.
struct Sighting {
  int64_t step = 0;
  uint64_t digest = 0;  ///< It is 0 if the file has none.
  int32_t rank = 0;
  int32_t file = 0;  ///< It is the number under which the file was added.
  int32_t series = 0;
  float attention = 0;
  float sequences = 0;
  float tokens = 0;
  float trainedShare = 0;
  float padding = 0;
  int16_t epoch = 0;   ///< Some trainers count the steps of each epoch from the start.
  int8_t policy = -1;  ///< It indexes the choices of --trains, if it is known.
  bool isRollout = false;

  std::pair<int16_t, int64_t> time() const { return {epoch, step}; }
};

/// The steps of one run, in rising order. A folder may hold several runs.
class Series {
 public:
  using Sightings = std::deque<Sighting>;

  /// The sightings in that range must be in the order of their steps and ranks.
  Series(const Sightings& all, IndexRange range);

  int64_t stepCount() const { return std::ssize(offsets_) - 1; }

  /// Returns the files of the step at that index.
  auto at(int64_t index) const {
    return std::ranges::subrange(all_.begin() + offsets_[index],
                                 all_.begin() + offsets_[index + 1]);
  }

  int64_t numberAt(int64_t index) const { return at(index).front().step; }

 private:
  const Sightings& all_;
  std::vector<int32_t> offsets_;
};

/// A finding about several steps, with the files that show it.
struct FindingOnSteps {
  struct Mark {
    int32_t file = 0;
    int32_t original = -1;  ///< The file repeats this one, unless it is negative.
  };

  Finding finding;
  std::vector<Mark> marks;
};

class History {
 public:
  /// `name` is the file's path below the folder that all files share. Returns whether it holds a
  /// step. A file of an evaluation is passed over, since its batches rightly come again.
  bool add(int64_t file, std::string_view name, const Figures& figures, const Traits& traits);

  /// Runs the rules across steps. The findings do not depend on the order in which files of
  /// different steps or ranks were added.
  std::vector<FindingOnSteps> judge();

 private:
  /// Sorts the sightings, and returns the range and the name of each series.
  std::vector<std::pair<IndexRange, std::string>> sortIntoSeries();

  Series::Sightings sightings_;
  std::map<std::string, int32_t> numberOfSeries_;
};

}  // namespace batchscope::run
