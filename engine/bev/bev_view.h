#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/bev/check.h"
#include "engine/bev/point_list.h"
#include "engine/bev/wedge.h"
#include "engine/report/report.h"
#include "kernels/bev/rank_faults.h"
#include "kernels/common/pyramid.h"

namespace batchscope::bev {

struct StripMark : CoverFault {
  static constexpr uint8_t split = 8;  ///< on the first point of a cell's later interval
};

/// The point array, as it is cut into intervals. Empty intervals are left out.
struct Strip {
  Pyramid<IntegerExtent> cells;
  Pyramid<AnyMarks> marks;     ///< none unless the intervals were supplied
  HostArray<int64_t> starts;   ///< rising
  HostArray<int64_t> numbers;  ///< of the interval at each of those
  HostArray<int64_t> lengths;  ///< rising, and with the empty ones
};

/// How many of a camera's frustum points meet each Fate.
using Fates = std::array<int64_t, fateCount>;

/// A pooling as the window shows it, in host memory. What a blocking rule objects to is left out.
struct BevView {
  PoolingInput input;
  PoolingSummary summary;  ///< if it is not known, there are findings and nothing else
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
  bool isBlocked = false;
  bool canSumIntervals = true;

  PointList points;
  HostArray<int64_t> firstListings;  ///< of each frustum point, or `nowhere`
  Strip strip;

  std::shared_ptr<const Rig> rig;  ///< null without geometry, and then the two below are empty
  std::vector<Wedge> wedges;       ///< of each image
  std::vector<Fates> fates;        ///< of each image

  const Sizes& sizes() const { return summary.sizes; }

  /// Where a frustum point is pooled, or -1.
  int64_t cellOfSource(int64_t source) const {
    return firstListings[source] == nowhere ? -1 : points.cells[firstListings[source]];
  }

  /// Without geometry, it is the number of the bin.
  double depthOfBin(int64_t bin) const { return rig ? rig->depths[bin] : static_cast<double>(bin); }

  /// A pixel's weight at each depth bin. Without depth, each is 1.
  std::vector<double> weightsOf(int64_t pixel) const;

  /// The number of the interval that holds a point and begins last.
  std::optional<int64_t> intervalOf(int64_t point) const;
};

/// Prepares a batch without what a blocking rule objects to. Throws Error if it has too little to
/// pool or to build ranks from.
Problem problemToDraw(const Context& context, const intake::Batch& batch);

/// Takes its findings from the report, and runs no rule.
BevView viewOfPooling(const Context& context, const Problem& problem, const BatchReport& report);

}  // namespace batchscope::bev
