#pragma once

// The point arrays of bev_pool_v2, and their grouping. Devices agree exactly.

#include <cstdint>

#include "kernels/common/convert.h"
#include "kernels/device/launch.h"

namespace batchscope::bev {

/// An entry for each point. All three are -1 for a point that was left out as unusable.
struct Ranks {
  Buffer<const int64_t> depth;  ///< its frustum point
  Buffer<const int64_t> feat;   ///< its pixel
  Buffer<const int64_t> bev;    ///< its cell

  int64_t size() const { return bev.size(); }
};

struct Intervals {
  Buffer<const int64_t> starts;
  Buffer<const int64_t> lengths;

  int64_t size() const { return starts.size(); }
};

struct CheckedRanks {
  Buffer<const int64_t> ranks;  ///< -1 where faulty
  Buffer<const uint8_t> faulty;
};

/// A rank of any dtype must be a whole number from 0 up to `limit`.
CheckedRanks readRanks(Device& device, const StoredElements& stored, int64_t limit);

/// Leaves out each point that has a negative rank.
Ranks withoutFaultyPoints(Device& device, const Ranks& ranks);

struct CheckedIntervals {
  Intervals intervals;  ///< empty where faulty
  Buffer<const uint8_t> faulty;
};

CheckedIntervals readIntervals(Device& device, const StoredElements& starts,
                               const StoredElements& lengths, int64_t points);

/// The runs of equal neighbours.
Intervals runsOf(Device& device, Span<const int64_t> values);

/// Intervals that are not empty, grouped by the key of their first point. Each group has one owner
/// in a kernel, which is why no sum needs an atomic.
struct Groups {
  Buffer<const int64_t> keys;     ///< of each group, rising
  Intervals members;              ///< of each group, as places in the two below
  Intervals intervals;            ///< group by group, and in their own order within each
  Buffer<const int64_t> numbers;  ///< the place that each of those had before
  bool lastOnly = false;          ///< of a group's intervals, only the last counts

  int64_t size() const { return keys.size(); }
};

/// Only the keys from `least` to `most` get a group.
Groups groupIntervals(Device& device, Span<const int64_t> keys, const Intervals& intervals,
                      int64_t least = 0, int64_t most = INT64_MAX);

/// Does the same without a sort, for the runs of keys that rise and are not negative.
Groups groupRuns(Device& device, Span<const int64_t> keys, const Intervals& runs);

/// Each point is an interval by itself. One with a negative key gets no group.
Groups groupPoints(Device& device, Span<const int64_t> keys);

/// The number of points in each group.
Buffer<const int64_t> countPoints(Device& device, const Groups& groups);

/// How many of the values lie in each of `bins` ranges of `binWidth`. Negative ones lie in none.
Buffer<const int64_t> countInBins(Device& device, Span<const int64_t> values, int64_t binWidth,
                                  int64_t bins);

inline constexpr int64_t nowhere = INT64_MAX;

/// For each number below `limit`, where it first stands among `values`, or `nowhere`.
Buffer<const int64_t> firstPlaces(Device& device, Span<const int64_t> values, int64_t limit);

/// Whether none of the values, which are below `limit`, is negative or stands twice.
bool areDistinct(Device& device, Span<const int64_t> values, int64_t limit);

}  // namespace batchscope::bev
