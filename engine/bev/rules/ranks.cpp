// The rules on supplied ranks, by themselves and against the calibration.

#include <fmt/format.h>

#include "engine/bev/problem.h"
#include "engine/bev/rules/families.h"
#include "engine/bev/rules/reporting.h"
#include "engine/core/text.h"
#include "kernels/bev/rank_faults.h"
#include "kernels/common/marks.h"

namespace batchscope::bev {

namespace rules {

constexpr Rule ranksUnsorted{
    .id = "bev.ranks-unsorted",
    .when = "ranks_bev falls. This is a note unless the supplied intervals split a cell.",
    .why = "Intervals that are cut from unsorted points give a cell several of them.",
    .advice = "Sort all three ranks by ranks_bev, unless your kernel adds each point by itself.",
};

constexpr Rule depthRankRepeated{
    .id = "bev.depth-rank-repeated",
    .when = "A frustum point is listed more than once.",
    .why = "Autograd adds its gradients, while BEVDet's kernel keeps only one of them.",
    .advice = "List each frustum point once.",
};

constexpr Rule featRankMismatch{
    .id = "bev.feat-rank-mismatch",
    .when = "A point's ranks_feat is not the pixel of its ranks_depth.",
    .why =
        "One pixel's weight scales another's features. CUDA-BEVFusion derives one rank from the "
        "other, and so gives another result.",
    .advice = "Filter and sort all three ranks by the same indices.",
};

constexpr Rule sampleCrossing{
    .id = "bev.sample-crossing",
    .severity = Severity::Error,
    .when = "A point goes to the grid of another sample.",
    .why = "One scene's features appear in another scene's map.",
    .advice = "Add the sample's number times Z*Y*X to each cell rank.",
};

constexpr Rule rankFloat32{
    .id = "bev.rank-float32",
    .severity = Severity::Error,
    .when = "Many cell ranks lie past 2^24, and float32 holds every one of them exactly.",
    .why = "They were rounded, so half of those points or more land in a neighbouring cell.",
    .advice = "Form ranks_bev from integers. BEVDet multiplies by a float32 grid_size.",
};

constexpr Rule geometryMismatch{
    .id = "bev.ranks-geometry-mismatch",
    .severity = Severity::Error,
    .when = "A point's cell is not the one that the calibration gives it.",
    .why = "Features land at the wrong place around the car.",
    .advice =
        "Make cached ranks again whenever the calibration, the bounds or the augmentation change. "
        "Say --edge floor if your code rounds down, and --sid if it spaces its bins so.",
};

constexpr Rule pointsMissing{
    .id = "bev.points-missing",
    .when = "A frustum point lies in the grid, and is not listed.",
    .why = "What that pixel sees at that depth never reaches the map.",
    .advice = "Make the ranks again, unless you drop points on purpose, as by a depth threshold.",
};

}  // namespace rules

namespace {

class RankRules {
 public:
  RankRules(Device& device, const Problem& problem, Collector& collector)
      : device_(device),
        problem_(problem),
        input_(problem.input),
        ranks_(problem.operands.ranks),
        grid_(problem.sizes().grid),
        frustum_(problem.sizes().frustum),
        collector_(collector) {}

  void checkPoints() {
    const Buffer<const int64_t> firstListings =
        firstPlaces(device_, ranks_.depth, frustum_.points());
    const Buffer<const uint8_t> faults =
        findRankFaults(device_, ranks_, frustum_, grid_, firstListings);
    const bool splitsCells = collector_.has(rules::cellSplit);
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

  Finding* report(const Rule& rule, const std::string& tensor, Span<const uint8_t> marks,
                  uint8_t bits, std::string_view unit, std::string_view seen,
                  const std::function<std::string(int64_t)>& detailOf) {
    return addMarkedItems(collector_, device_, rule, tensor, marks, bits, unit, seen, detailOf);
  }

  /// Past 2^24, a rank that went through float32 is even. The chance that 32 distinct ranks are all
  /// even without having been rounded is one in four billion.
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

  /// Returns a remark on the matrices that were not dumped, which are the likeliest cause of a
  /// mismatch.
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
      collector_.skip({&rules::geometryMismatch, &rules::pointsMissing},
                      listed(input_.geometryLacks()));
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
    // TF32 moves many points a little, while a fault moves points far, or only a few.
    if (misplaced != nullptr && misplaced->count > std::max<int64_t>(ranks_.size() / 1000, 20) &&
        countMarked(device_, flagMisplaced(device_, *problem_.rig, ranks_, driftOfTf32), 1) == 0) {
      misplaced->severity = Severity::Info;
      misplaced->cause = "tf32";
      misplaced->message += ". All are as near as matrix products in TF32 would leave them";
      if (countMarked(device_, flagMissing(device_, problem_.placed, firstListings), 1) <=
          misplaced->count) {
        return;
      }
    } else if (misplaced != nullptr) {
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
  Collector& collector_;
};

void checkRanks(const Subject& subject, Collector& collector) {
  if (subject.problem.input.ranksBev) {
    RankRules(subject.context.device, subject.problem, collector).checkPoints();
  } else {
    collector.skip(rankFamily().ruleList(), "ranks of your own");
  }
}

}  // namespace

Family rankFamily() {
  return {Stage::Ranks,
          {{&rules::ranksUnsorted, Unit::Point},
           {&rules::depthRankRepeated, Unit::Point},
           {&rules::featRankMismatch, Unit::Point},
           {&rules::sampleCrossing, Unit::Point},
           {&rules::rankFloat32, Unit::Point},
           {&rules::geometryMismatch, Unit::Point},
           {&rules::pointsMissing, Unit::FrustumPoint}},
          checkRanks};
}

}  // namespace batchscope::bev
