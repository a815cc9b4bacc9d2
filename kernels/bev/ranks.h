#pragma once

// These read the point arrays of bev_pool_v2, and group their points. Devices agree exactly.

#include <cstdint>

#include "kernels/common/convert.h"
#include "kernels/device/launch.h"

namespace batchscope::bev {

/// Each buffer has an entry for each point. All three are -1 for a point that was left out as
/// unusable.
struct Ranks {
  Buffer<const int64_t> depth;  ///< It is the point's frustum point.
  Buffer<const int64_t> feat;   ///< It is the point's pixel.
  Buffer<const int64_t> bev;    ///< It is the point's cell.

  int64_t size() const { return bev.size(); }
};

struct Intervals {
  Buffer<const int64_t> starts;
  Buffer<const int64_t> lengths;

  int64_t size() const { return starts.size(); }
};

struct CheckedRanks {
  Buffer<const int64_t> ranks;  ///< A faulty rank is replaced by -1.
  Buffer<const uint8_t> faulty;
};

/// Reads ranks of any dtype. A rank is faulty unless it is a whole number from 0 to `limit` - 1.
CheckedRanks readRanks(Device& device, const StoredElements& stored, int64_t limit);

/// Leaves out each point that has a negative rank.
Ranks withoutFaultyPoints(Device& device, const Ranks& ranks);

struct CheckedIntervals {
  Intervals intervals;  ///< A faulty interval is made empty.
  Buffer<const uint8_t> faulty;
};

CheckedIntervals readIntervals(Device& device, const StoredElements& starts,
                               const StoredElements& lengths, int64_t points);

/// Returns the runs of equal neighbours.
Intervals runsOf(Device& device, Span<const int64_t> values);

/// Intervals that are not empty, grouped by the key of their first point. Each group has one owner
/// in a kernel, which is why no sum needs an atomic.
struct Groups {
  Buffer<const int64_t> keys;  ///< Each group has one key, and they are in rising order.
  Intervals members;           ///< Each group has one range of places in `intervals` and `numbers`.
  Intervals intervals;  ///< They come group by group, and keep their own order within a group.
  Buffer<const int64_t> numbers;  ///< Each of `intervals` had this place before the grouping.
  bool lastOnly = false;          ///< If it is set, only the last interval of each group counts.

  int64_t size() const { return keys.size(); }
};

/// Only the keys from `least` to `most` get a group.
Groups groupIntervals(Device& device, Span<const int64_t> keys, const Intervals& intervals,
                      int64_t least = 0, int64_t most = INT64_MAX);

/// Groups as groupIntervals does, but without a sort. `runs` must be the runs of `keys`, which must
/// be sorted and not negative.
Groups groupRuns(Device& device, Span<const int64_t> keys, const Intervals& runs);

/// Groups the points by key, with each point as an interval by itself. One with a negative key gets
/// no group.
Groups groupPoints(Device& device, Span<const int64_t> keys);

/// Returns the number of points in each group.
Buffer<const int64_t> countPoints(Device& device, const Groups& groups);

/// Counts how many of the values lie in each of `bins` ranges of `binWidth`. Negative ones lie in
/// none.
Buffer<const int64_t> countInBins(Device& device, Span<const int64_t> values, int64_t binWidth,
                                  int64_t bins);

inline constexpr int64_t nowhere = INT64_MAX;

/// Returns, for each number below `limit`, where it first stands among `values`, or `nowhere`.
Buffer<const int64_t> firstPlaces(Device& device, Span<const int64_t> values, int64_t limit);

/// Returns whether no value is negative or occurs twice. All must be below `limit`.
bool areDistinct(Device& device, Span<const int64_t> values, int64_t limit);

}  // namespace batchscope::bev
