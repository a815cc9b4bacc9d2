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
  static constexpr uint8_t split = 8;  ///< It marks the first point of a cell's later interval.
};

/// The point array, as it is cut into intervals. Empty intervals are left out.
struct Strip {
  Pyramid<IntegerExtent> cells;
  Pyramid<AnyMarks> marks;    ///< There are none unless the intervals were supplied.
  HostArray<int64_t> starts;  ///< The intervals start at these points, in rising order.

  /// These are the numbers of the intervals, in the order of `starts`.
  HostArray<int64_t> numbers;

  HostArray<int64_t> lengths;  ///< They are in rising order, and include those of empty intervals.
};

/// How many of a camera's frustum points meet each Fate.
using Fates = std::array<int64_t, fateCount>;

/// A pooling as the window shows it, in host memory. What a blocking rule objects to is left out.
struct BevView {
  PoolingInput input;
  PoolingSummary summary;  ///< If it is not known, the view has findings and nothing else.
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
  bool isBlocked = false;
  bool canSumIntervals = true;

  PointList points;

  /// Each frustum point is first listed at this place of the point array, or `nowhere`.
  HostArray<int64_t> firstListings;

  Strip strip;

  /// The rig is null without geometry, and then `wedges` and `fates` are empty.
  std::shared_ptr<const Rig> rig;

  std::vector<Wedge> wedges;  ///< There is one for each image.
  std::vector<Fates> fates;   ///< There is one for each image.

  const Sizes& sizes() const { return summary.sizes; }

  /// Returns the cell in which a frustum point is pooled, or -1.
  int64_t cellOfSource(int64_t source) const {
    return firstListings[source] == nowhere ? -1 : points.cells[firstListings[source]];
  }

  /// Returns the depth of a bin. Without geometry, that is the number of the bin.
  double depthOfBin(int64_t bin) const { return rig ? rig->depths[bin] : static_cast<double>(bin); }

  /// Returns a pixel's weight at each depth bin. Without a depth tensor, each is 1.
  std::vector<double> weightsOf(int64_t pixel) const;

  /// Returns the number of the interval that holds a point. Of several, it takes the one that
  /// begins last.
  std::optional<int64_t> intervalOf(int64_t point) const;
};

/// Prepares a batch without what a blocking rule objects to. Throws Error if it has too little to
/// pool or to build ranks from.
Problem problemToDraw(const Context& context, const intake::Batch& batch);

/// Builds the view of a pooling. It takes its findings from the report, and runs no rule.
BevView viewOfPooling(const Context& context, const Problem& problem, const BatchReport& report);

}  // namespace batchscope::bev
