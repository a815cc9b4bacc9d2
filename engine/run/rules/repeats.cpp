#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/run/rules/across_steps.h"

namespace batchscope::run {

constexpr Rule rules::batchRepeated{
    .id = "run.batch-repeated",
    .when = "Steps hold the samples of earlier steps, in the same order.",
    .why =
        "The model sees some data again and again, and other data never. The loss then falls for "
        "the wrong reason.",
    .advice =
        "Save the state of the loader with each checkpoint, make the loader only once, and call "
        "set_epoch on its sampler.",
};

namespace {

/// The steps of all ranks together, or those of one rank.
class Track {
 public:
  Track(const Series& series, std::optional<int32_t> rank)
      : series_(series), rank_(rank), originals_(series.stepCount(), -1) {
    std::vector<std::pair<uint64_t, int32_t>> byDigest;
    byDigest.reserve(originals_.size());
    for (int32_t step = 0; step < series.stepCount(); ++step) {
      uint64_t digest = 0;
      // Rollouts are rightly trained on for several steps.
      for (const Sighting& file : filesAt(step)) {
        digest += file.isRollout ? 0 : file.digest;
      }
      if (digest != 0) {
        byDigest.emplace_back(digest, step);
      }
    }
    std::ranges::sort(byDigest);
    for (size_t index = 1, first = 0; index < byDigest.size(); ++index) {
      if (byDigest[index].first == byDigest[first].first) {
        originals_[byDigest[index].second] = byDigest[first].second;
      } else {
        first = index;
      }
    }
  }

  /// Returns the stretches of steps that repeat earlier ones, and not by chance.
  std::vector<IndexRange> repeats() {
    std::vector<IndexRange> found;
    for (int64_t step = 0; step < series_.stepCount();) {
      IndexRange stretch{step, step};
      while (stretch.end < series_.stepCount() && originals_[stretch.end] >= 0) {
        ++stretch.end;
      }
      if (!stretch.empty() && isBeyondChance(stretch)) {
        found.push_back(stretch);
      }
      step = stretch.end + 1;
    }
    return found;
  }

  /// Returns a text such as "steps 7 to 9 repeat 1 to 3".
  std::string textOf(IndexRange stretch) const {
    const auto [least, most] =
        std::ranges::minmax(std::span(originals_).subspan(stretch.begin, stretch.size()));
    const bool namesEpochs = series_.numberAt(stretch.begin) <= series_.numberAt(most);
    return fmt::format("{}{} {} {}", stretch.size() == 1 ? "" : "steps ",
                       stepsText(stretch.begin, stretch.end - 1, namesEpochs),
                       stretch.size() == 1 ? "repeats" : "repeat",
                       stepsText(least, most, namesEpochs));
  }

  /// Links each file to the one of the same samples, and of the same rank if there is one.
  void mark(IndexRange stretch, std::vector<FindingOnSteps::Mark>& marks) const {
    for (int64_t step = stretch.begin; step < stretch.end; ++step) {
      const auto earlier = filesAt(originals_[step]);
      for (const Sighting& file : filesAt(step)) {
        const auto ofRank = std::ranges::equal_range(earlier, file.rank, {}, &Sighting::rank);
        auto original = std::ranges::find(ofRank, file.digest, &Sighting::digest);
        if (original == ofRank.end()) {
          original = std::ranges::find(earlier, file.digest, &Sighting::digest);
        }
        marks.push_back({file.file, original != earlier.end() ? original->file : -1});
      }
    }
  }

 private:
  /// Returns a text such as "step 4", "1 to 3" or "1 to 3 of epoch 2".
  std::string stepsText(int64_t first, int64_t last, bool namesEpochs) const {
    const auto epochOf = [&](int64_t step) {
      return namesEpochs ? fmt::format(" of epoch {}", series_.at(step).front().epoch) : "";
    };
    const std::string end = grouped(series_.numberAt(last)) + epochOf(last);
    return first == last ? "step " + end
                         : fmt::format("{}{} to {}", grouped(series_.numberAt(first)),
                                       epochOf(first) != epochOf(last) ? epochOf(first) : "", end);
  }

  std::ranges::subrange<Series::Sightings::const_iterator> filesAt(int64_t step) const {
    const auto files = series_.at(step);
    return rank_ ? std::ranges::equal_range(files, *rank_, {}, &Sighting::rank) : files;
  }

  /// Returns whether a stretch of repeats points to a fault. A shuffled epoch also has every batch
  /// again, if a batch is one sample or one packed row, but in another order. A lone step may be a
  /// sample that the dataset holds twice.
  bool isBeyondChance(IndexRange stretch) {
    if (stretch.size() > 1) {
      int64_t inOrder = 0;
      for (int64_t step = stretch.begin + 1; step < stretch.end; ++step) {
        const int64_t advance = originals_[step] - originals_[step - 1];
        inOrder += advance == 0 || advance == 1 ? 1 : 0;
      }
      return 2 * inOrder >= stretch.size() && (!rank_ || inOrder > 1);
    }
    double sequences = 0;
    for (const Sighting& file : filesAt(stretch.begin)) {
      sequences += std::isnan(file.sequences) ? 0 : file.sequences;
    }
    if (rank_ || sequences < 2) {
      return false;
    }
    const int64_t before = stretch.begin - 1;
    if (originals_[stretch.begin] == before) {
      return true;
    }
    // A lone repeat may be part of a later epoch, unless the step just before it is new. That test
    // looks at every earlier file, so the answer for the first lone repeat is used for all.
    if (!areLoneRepeatsOdd_) {
      areLoneRepeatsOdd_ =
          series_.numberAt(before) == series_.numberAt(stretch.begin) - 1 && isNew(before);
    }
    return *areLoneRepeatsOdd_;
  }

  /// Returns whether no earlier step has the first batch of this one.
  bool isNew(int64_t step) const {
    const auto first = series_.at(step).begin();
    return std::ranges::find(series_.at(0).begin(), first, first->digest, &Sighting::digest) ==
           first;
  }

  const Series& series_;
  std::optional<int32_t> rank_;
  /// For each step, this is the earlier step that it repeats, or -1.
  std::vector<int32_t> originals_;
  std::optional<bool> areLoneRepeatsOdd_;
};

/// Adds the repeats of a track to the finding, which tells of the first few that it is given.
bool addRepeats(const Series& series, Track track, FindingOnSteps& found) {
  constexpr size_t mostNamed = 3;
  const std::vector<IndexRange> repeats = track.repeats();
  std::vector<std::string> texts;
  int64_t steps = 0;
  for (const IndexRange stretch : repeats) {
    texts.push_back(texts.size() < mostNamed ? track.textOf(stretch) : "");
    steps += stretch.size();
    track.mark(stretch, found.marks);
  }
  if (!repeats.empty() && found.finding.message.empty()) {
    found.finding.message = listed(texts, mostNamed);
    found.finding.count = steps;
    found.finding.step = series.numberAt(repeats.front().begin);
  }
  return !repeats.empty();
}

}  // namespace

std::vector<FindingOnSteps> findRepeats(const Series& series) {
  FindingOnSteps found{Finding(rules::batchRepeated)};
  if (!addRepeats(series, Track(series, std::nullopt), found) && series.stepCount() > 0) {
    // The loader of one rank may start again while the others go on.
    std::set<int32_t> all;
    for (const Sighting& file : series.at(0)) {
      all.insert(file.rank);
    }
    std::vector<int64_t> ranks;
    for (const int32_t rank : all.size() > 1 ? all : std::set<int32_t>()) {
      if (addRepeats(series, Track(series, rank), found)) {
        ranks.push_back(rank);
      }
    }
    found.finding.message += " on " + numbered("rank", ranks);
  }
  if (found.marks.empty()) {
    return {};
  }
  found.finding.message += ". A new epoch without shuffling looks the same";
  return {std::move(found)};
}

}  // namespace batchscope::run
