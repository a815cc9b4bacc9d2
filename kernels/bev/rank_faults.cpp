#include "kernels/bev/rank_faults.h"

#include "kernels/bev/rank_faults.cuh"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::bev {

Buffer<uint8_t> findCoverFaults(Device& device, Span<const int64_t> ranksBev,
                                const Groups& groups) {
  const Intervals& intervals = groups.intervals;
  const Buffer<int64_t> holders = filled(device, ranksBev.size() + 1, 0);
  const Buffer<int64_t> openings(device, intervals.size());
  const Buffer<int64_t> closings(device, intervals.size());
  launch(
      device, intervals.size(),
      NoteIntervalEnds{ranksBev, intervals.starts, intervals.lengths, holders, openings, closings});
  exclusiveSum(device, holders);

  Buffer<uint8_t> faults(device, ranksBev.size());
  launch(device, faults.size(),
         FindCoverFaults{ranksBev, holders, sortedBy(device, openings).keys,
                         sortedBy(device, closings).keys, faults});
  return faults;
}

Buffer<const uint8_t> flagSplits(Device& device, const Groups& groups, int64_t intervals) {
  const Buffer<int64_t> isLater = filled(device, intervals, 0);
  launch(device, groups.numbers.size(),
         FlagLaterMembers{groups.members.starts, groups.numbers, isLater});
  return flagWithin(device, isLater, 1, 1);
}

Buffer<const uint8_t> findRankFaults(Device& device, const Ranks& ranks, const Frustum& frustum,
                                     const Grid& grid, Span<const int64_t> firstListings) {
  const Buffer<uint8_t> faults(device, ranks.size());
  launch(device, faults.size(),
         FindRankFaults{ranks.depth, ranks.feat, ranks.bev, frustum, grid, firstListings, faults});
  return faults;
}

Buffer<const uint8_t> flagMissing(Device& device, const PlacedPoints& placed,
                                  Span<const int64_t> firstListings) {
  const Buffer<uint8_t> flags(device, placed.marks.size());
  launch(device, flags.size(), FlagMissing{placed.marks, firstListings, flags});
  return flags;
}

}  // namespace batchscope::bev
