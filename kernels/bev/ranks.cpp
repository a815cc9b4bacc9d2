#include "kernels/bev/ranks.h"

#include "kernels/bev/ranks.cuh"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::bev {

CheckedRanks readRanks(Device& device, const StoredElements& stored, int64_t limit) {
  const Buffer<int64_t> ranks(device, stored.size());
  const Buffer<uint8_t> faulty(device, stored.size());
  if (stored.dtype == DType::Int32) {
    launch(device, ranks.size(),
           ReadInt32Ranks{stored.bytes.as<const int32_t>(), static_cast<uint32_t>(limit), ranks,
                          faulty});
  } else {
    launch(device, ranks.size(), ReadRanks{{stored.bytes, stored.dtype}, limit, ranks, faulty});
  }
  return {ranks, faulty};
}

Ranks withoutFaultyPoints(Device& device, const Ranks& ranks) {
  const auto cleared = [&](Span<const int64_t> source) {
    Buffer<int64_t> target(device, source.size());
    launch(device, target.size(),
           LeaveOutFaultyPoints{ranks.depth, ranks.feat, ranks.bev, source, target});
    return target;
  };
  return {cleared(ranks.depth), cleared(ranks.feat), cleared(ranks.bev)};
}

CheckedIntervals readIntervals(Device& device, const StoredElements& starts,
                               const StoredElements& lengths, int64_t points) {
  const Buffer<int64_t> readStarts(device, starts.size());
  const Buffer<int64_t> readLengths(device, starts.size());
  const Buffer<uint8_t> faulty(device, starts.size());
  launch(device, starts.size(),
         ReadIntervals{{starts.bytes, starts.dtype},
                       {lengths.bytes, lengths.dtype},
                       points,
                       readStarts,
                       readLengths,
                       faulty});
  return {{readStarts, readLengths}, faulty};
}

Intervals runsOf(Device& device, Span<const int64_t> values) {
  const Buffer<uint8_t> changes(device, values.size());
  launchRagged(device, evenRows(device, 1, values.size()), FlagChanges{values, changes});
  const Buffer<const int64_t> starts = listMarked(device, changes, 1);
  const Buffer<int64_t> lengths(device, starts.size());
  launch(device, starts.size(), MeasureRuns{starts, values.size(), lengths});
  return {starts, lengths};
}

Groups groupIntervals(Device& device, Span<const int64_t> keys, const Intervals& intervals,
                      int64_t least, int64_t most) {
  const Buffer<int64_t> keyed(device, intervals.size());
  launch(device, keyed.size(), KeyIntervals{keys, intervals.starts, intervals.lengths, keyed});
  const Sorted sorted =
      sortedBy(device, keyed, listMarked(device, flagWithin(device, keyed, least, most), 1));
  const Intervals members = runsOf(device, sorted.keys);
  return {.keys = gather(device, sorted.keys, members.starts),
          .members = members,
          .intervals = {gather(device, intervals.starts, sorted.indices),
                        gather(device, intervals.lengths, sorted.indices)},
          .numbers = sorted.indices};
}

Groups groupRuns(Device& device, Span<const int64_t> keys, const Intervals& runs) {
  const Buffer<const int64_t> numbers = countingUp(device, runs.size());
  return {.keys = gather(device, keys, runs.starts),
          .members = {numbers, filled(device, runs.size(), 1)},
          .intervals = runs,
          .numbers = numbers};
}

Groups groupPoints(Device& device, Span<const int64_t> keys) {
  return groupIntervals(device, keys,
                        {countingUp(device, keys.size()), filled(device, keys.size(), 1)});
}

Buffer<const int64_t> countPoints(Device& device, const Groups& groups) {
  const Buffer<int64_t> counts(device, groups.size());
  launch(device, counts.size(), CountGroupedPoints{GroupedPoints(groups), counts});
  return counts;
}

Buffer<const int64_t> countInBins(Device& device, Span<const int64_t> values, int64_t binWidth,
                                  int64_t bins) {
  const Buffer<int64_t> counts = filled(device, bins, 0);
  launchShares(device, values.size(), CountInBins{values, binWidth, counts});
  return counts;
}

Buffer<const int64_t> firstPlaces(Device& device, Span<const int64_t> values, int64_t limit) {
  const Buffer<int64_t> places = filled(device, limit, nowhere);
  launch(device, values.size(), NoteFirstPlaces{values, places});
  return places;
}

bool areDistinct(Device& device, Span<const int64_t> values, int64_t limit) {
  const Buffer<uint8_t> flags = filledMarks(device, limit, 0);
  launch(device, values.size(), FlagListed{values, flags});
  return countMarked(device, flags, 1) == values.size();
}

}  // namespace batchscope::bev
