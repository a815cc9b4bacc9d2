#include "engine/run/change.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace batchscope::run {
namespace {

constexpr size_t leastOnEachSide = 3;

/// Returns the split whose two means explain the values best.
Change bestSplitOf(std::span<const double> values) {
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  Change best;
  double bestWeight = -1;
  double sum = 0;
  for (size_t at = 1; at + leastOnEachSide <= values.size(); ++at) {
    sum += values[at - 1];
    const auto earlier = static_cast<double>(at);
    const auto later = static_cast<double>(values.size() - at);
    const Change change{at, sum / earlier, (total - sum) / later};
    const double weight = std::abs(change.after - change.before) * std::sqrt(earlier * later);
    if (at >= leastOnEachSide && weight > bestWeight) {
      best = change;
      bestWeight = weight;
    }
  }
  return best;
}

/// The means of blocks of values, scaled so that the old level is 0 and the new one 1. Neighbouring
/// steps are often alike, as with batches sorted by length, and blocks are less so.
class Levels {
 public:
  Levels(std::span<const double> values, const Change& change) {
    constexpr size_t leastBlocks = 8;
    const size_t size =
        std::max<size_t>(std::min(change.at, values.size() - change.at) / leastBlocks, 1);
    earlier_ = change.at / size;
    for (size_t first = change.at % size; first + size <= values.size(); first += size) {
      const std::span<const double> block = values.subspan(first, size);
      const double mean =
          std::accumulate(block.begin(), block.end(), 0.0) / static_cast<double>(size);
      levels_.push_back((mean - change.before) / (change.after - change.before));
    }
  }

  /// Returns whether hardly any block lies on the other side, and the last is at the new level.
  bool keepToTheirSides() const {
    return keepApart(0, earlier_) && keepApart(earlier_, levels_.size()) && levels_.back() > 0.5;
  }

  /// Returns whether the blocks never fall, and hardly ever stay level.
  bool riseSteadily() const {
    size_t rises = 0;
    for (size_t block = 1; block < levels_.size(); ++block) {
      rises += levels_[block] > levels_[block - 1] ? 1 : 0;
    }
    return std::ranges::is_sorted(levels_) && 4 * rises >= 3 * (levels_.size() - 1);
  }

  /// Returns whether the change is well above the noise. The noise is the scatter about the two
  /// levels, or about a smooth course if that is less. Few blocks say little of it, so the bar is
  /// higher for them.
  bool standOutOfNoise() const {
    double aboutLevels = 0;
    double aboutCourse = 0;
    for (size_t block = 0; block < levels_.size(); ++block) {
      aboutLevels += std::pow(departureOf(block), 2);
      if (block > 1) {
        aboutCourse +=
            std::pow(levels_[block] - 2 * levels_[block - 1] + levels_[block - 2], 2) / 6;
      }
    }
    const auto count = static_cast<double>(levels_.size());
    const auto earlier = static_cast<double>(earlier_);
    const double error = std::sqrt(std::min(aboutLevels, aboutCourse) / (count - 2) *
                                   (1 / earlier + 1 / (count - earlier)));
    return error * (6 + 24 / (count - 2)) < 1;
  }

 private:
  /// Returns how far a block lies from its own level, towards the other.
  double departureOf(size_t block) const {
    return block < earlier_ ? levels_[block] : 1 - levels_[block];
  }

  bool keepApart(size_t first, size_t end) const {
    size_t halfway = 0;
    size_t across = 0;
    for (size_t block = first; block < end; ++block) {
      halfway += departureOf(block) >= 0.5 ? 1 : 0;
      across += departureOf(block) >= 1 ? 1 : 0;
    }
    return 5 * halfway <= end - first && 50 * across <= end - first;
  }

  std::vector<double> levels_;
  size_t earlier_ = 0;  ///< This is the number of blocks before the change.
};

}  // namespace

std::optional<Change> findLastingChange(std::span<const double> values, double leastSize) {
  if (values.size() < 2 * leastOnEachSide) {
    return std::nullopt;
  }
  const Change change = bestSplitOf(values);
  const double size = std::abs(change.after - change.before);
  if (size < leastSize) {
    return std::nullopt;
  }
  const Levels levels(values, change);
  // A few points on a steep curve look like noise, but noise hardly ever keeps to one direction.
  const bool lasts = (levels.keepToTheirSides() && levels.standOutOfNoise()) ||
                     (levels.riseSteadily() && size >= 2 * leastSize);
  return lasts ? std::optional(change) : std::nullopt;
}

}  // namespace batchscope::run
