#include "engine/bev/rank_rules.h"

#include <fmt/core.h>

#include "engine/core/text.h"
#include "kernels/bev/rank_faults.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {
namespace {

class RankRules {
 public:
  RankRules(Device& device, const Problem& problem, Verdicts& verdicts)
      : device_(device),
        problem_(problem),
        input_(problem.input),
        ranks_(problem.operands.ranks),
        grid_(problem.sizes().grid),
        frustum_(problem.sizes().frustum),
        verdicts_(verdicts) {}

  void checkIntervals() {
    const Intervals& intervals = problem_.operands.intervals;
    const Groups groups = groupByCell(device_, problem_.operands, Mode::Add);
    const Buffer<const uint8_t> cover = findCoverFaults(device_, ranks_.bev, groups);
    const std::string& lengths = input_.lengths->name;
    const auto inCell = [this](int64_t point) {
      return ", in cell " + cellText(grid_, cellOf(point));
    };
    report(rules::intervalGap, lengths, cover, CoverFault::gap, "point",
           "in no interval: lost in mode add, kept in mode points", inCell);
    report(rules::intervalOverlap, lengths, cover, CoverFault::overlap, "point",
           "in several intervals: summed for each in mode add, once in mode points", inCell);
    report(rules::intervalMixedCells, input_.starts->name, cover, CoverFault::mixedCells, "point",
           "in another cell's interval: summed there in mode add, in their own cell in mode points",
           inCell);
    report(rules::cellSplit, input_.starts->name, flagSplits(device_, groups, intervals.size()), 1,
           "interval",
           "in the cell of an earlier one: added to it in mode add, replacing it in mode overwrite",
           [&](int64_t interval) { return inCell(at(intervals.starts, interval)); });
    report(rules::intervalEmpty, lengths, flagWithin(device_, intervals.lengths, 0, 0), 1,
           "interval", "empty, which some kernels skip and others store zeros for",
           [&](int64_t interval) {
             return fmt::format(", with start {}", at(intervals.starts, interval));
           });
  }

  void checkPoints() {
    const Buffer<const int64_t> firstListings =
        firstPlaces(device_, ranks_.depth, frustum_.points());
    const Buffer<const uint8_t> faults =
        findRankFaults(device_, ranks_, frustum_, grid_, firstListings);
    const bool splitsCells = verdicts_.has(rules::cellSplit);
    if (Finding* unsorted =
            report(rules::ranksUnsorted, input_.ranksBev->name, faults, RankFault::unsorted,
                   "point", "out of order", [&](int64_t point) {
                     return fmt::format(": rank {} follows {}", cellOf(point), cellOf(point - 1));
                   })) {
      unsorted->severity = splitsCells ? Severity::Warning : Severity::Info;
    }
    report(rules::depthRankRepeated, input_.ranksDepth->name, faults, RankFault::repeated, "point",
           "a frustum point that was listed before", [&](int64_t point) {
             return fmt::format(", which repeats point {}", at(firstListings, sourceOf(point)));
           });
    report(rules::featRankMismatch, input_.ranksFeat->name, faults, RankFault::wrongPixel, "point",
           "weighed at one pixel and fed from another", [&](int64_t point) {
             return foundAndExpected(at(ranks_.feat, point), frustum_.pixelOf(sourceOf(point)));
           });
    report(rules::sampleCrossing, input_.ranksBev->name, faults, RankFault::wrongSample, "point",
           "sent to another sample's grid", [&](int64_t point) {
             return fmt::format(", from sample {} to sample {}",
                                sourceOf(point) / frustum_.pointsPerSample(),
                                cellOf(point) / grid_.cellsPerSample());
           });
    checkRounding(faults);
    checkAgainstGeometry(firstListings);
  }

 private:
  int64_t at(Span<const int64_t> values, int64_t index) const {
    return downloadOne(device_, values, index);
  }

  int64_t cellOf(int64_t point) const { return at(ranks_.bev, point); }

  int64_t sourceOf(int64_t point) const { return at(ranks_.depth, point); }

  static std::string foundAndExpected(int64_t found, int64_t expected) {
    return fmt::format(": found {}, expected {}", found, expected);
  }

  /// The message is "3 points are `seen`; first at point 7", and then the first one's detail.
  Finding* report(const Rule& rule, const std::string& tensor, Span<const uint8_t> marks,
                  uint8_t bits, std::string_view unit, std::string_view seen,
                  const std::function<std::string(int64_t)>& detailOf) {
    return verdicts_.addMarked(
        device_, rule, tensor, marks, bits, [&](int64_t count, int64_t first) {
          return fmt::format("{} {}; first at {} {}{}", countedWith(count, unit, "is", "are"), seen,
                             unit, first, detailOf(first));
        });
  }

  /// Of 32 ranks that were never rounded, all are even only once in four billion times.
  void checkRounding(Span<const uint8_t> faults) {
    constexpr int64_t leastDistinct = 32;
    const int64_t distinct = countMarked(
        device_, flagWithin(device_, problem_.ownCells.keys, lastExactInFloat32 + 1, INT64_MAX), 1);
    if (distinct >= leastDistinct && countMarked(device_, faults, RankFault::neverRounded) == 0) {
      report(rules::rankFloat32, input_.ranksBev->name, faults, RankFault::large, "point",
             fmt::format("past cell 2^24, in {} that are all exact in float32",
                         counted(distinct, "cell")),
             [&](int64_t point) { return fmt::format(", with rank {}", cellOf(point)); });
    }
  }

  /// A matrix that was not dumped is the likeliest cause of a mismatch.
  std::string assumptions() const {
    std::vector<std::string> absent;
    for (const auto& [name, given] : {std::pair{"post_rots", input_.imageRotations},
                                      {"post_trans", input_.imageShifts},
                                      {"bda", input_.augmentation}}) {
      if (!given) {
        absent.emplace_back(name);
      }
    }
    return absent.empty() ? ""
                          : ". Not in the dump, and taken to change nothing: " + listed(absent);
  }

  void checkAgainstGeometry(Span<const int64_t> firstListings) {
    if (!problem_.rig) {
      return;
    }
    Finding* misplaced =
        report(rules::geometryMismatch, input_.ranksBev->name,
               flagMisplaced(device_, *problem_.rig, ranks_), 1, "point",
               "not where the calibration says", [&](int64_t point) {
                 const int64_t expected = at(problem_.placed.cells, sourceOf(point));
                 return fmt::format(" ({}): found {}, expected {}",
                                    frustumPointText(frustum_, sourceOf(point)),
                                    cellText(grid_, cellOf(point)),
                                    expected < 0 ? "outside the grid" : cellText(grid_, expected));
               });
    if (misplaced != nullptr) {
      misplaced->message += assumptions();
      misplaced->cure = Cure{"Rebuild the ranks", &rebuildOption, "true"};
    }
    report(rules::pointsMissing, input_.ranksDepth->name,
           flagMissing(device_, problem_.placed, firstListings), 1, "frustum point",
           "in the grid, and not listed", [&](int64_t source) {
             return fmt::format(" ({})", frustumPointText(frustum_, source));
           });
  }

  Device& device_;
  const Problem& problem_;
  const PoolingInput& input_;
  const Ranks& ranks_;
  const Grid& grid_;
  const Frustum& frustum_;
  Verdicts& verdicts_;
};

}  // namespace

void checkRanks(Device& device, const Problem& problem, Verdicts& verdicts) {
  if (!problem.input.ranksBev) {
    verdicts.skip(rules::Family::Intervals, "ranks of your own");
    verdicts.skip(rules::Family::Ranks, "ranks of your own");
    return;
  }
  RankRules rankRules(device, problem, verdicts);
  if (problem.input.starts) {
    rankRules.checkIntervals();
  } else {
    verdicts.skip(rules::Family::Intervals, "interval_starts and interval_lengths");
  }
  rankRules.checkPoints();
}

}  // namespace batchscope::bev
