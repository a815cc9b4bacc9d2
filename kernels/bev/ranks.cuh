#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/bev/layout.h"
#include "kernels/bev/ranks.h"
#include "kernels/common/elements.cuh"
#include "kernels/device/launch_shares.h"

namespace batchscope::bev {

/// What a kernel sees of Groups.
struct GroupedPoints {
  explicit GroupedPoints(const Groups& groups)
      : firstMembers(groups.members.starts),
        memberCounts(groups.members.lengths),
        starts(groups.intervals.starts),
        lengths(groups.intervals.lengths),
        lastOnly(groups.lastOnly) {}

  Span<const int64_t> firstMembers;
  Span<const int64_t> memberCounts;
  Span<const int64_t> starts;
  Span<const int64_t> lengths;
  bool lastOnly;

  template <class Use>
  BATCHSCOPE_KERNEL void forEachInterval(int64_t group, const Use& use) const {
    const int64_t end = firstMembers[group] + memberCounts[group];
    for (int64_t member = lastOnly ? end - 1 : firstMembers[group]; member < end; ++member) {
      use(starts[member], starts[member] + lengths[member]);
    }
  }

  template <class Use>
  BATCHSCOPE_KERNEL void forEachPoint(int64_t group, const Use& use) const {
    forEachInterval(group, [&](int64_t begin, int64_t end) {
      for (int64_t point = begin; point < end; ++point) {
        use(point);
      }
    });
  }
};

/// A double holds every number that could be in range, and rounds no other into it.
BATCHSCOPE_KERNEL bool isWholeWithin(double number, double least, double most) {
  return number >= least && number <= most && number == floor(number);
}

struct ReadRanks {
  ElementView stored;
  int64_t limit;
  Span<int64_t> ranks;
  Span<uint8_t> faulty;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    const double rank = stored.numberAt(point);
    const bool isSound = isWholeWithin(rank, 0, static_cast<double>(limit - 1));
    ranks[point] = isSound ? static_cast<int64_t>(rank) : -1;
    faulty[point] = isSound ? 0 : 1;
  }
};

/// Does what ReadRanks does for int32, the dtype that the operator takes, in a form that is
/// vectorised.
struct ReadInt32Ranks {
  Span<const int32_t> stored;
  uint32_t limit;
  Span<int64_t> ranks;
  Span<uint8_t> faulty;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    const int32_t rank = stored[point];
    const bool isSound = static_cast<uint32_t>(rank) < limit;
    ranks[point] = isSound ? rank : -1;
    faulty[point] = bitsIf(!isSound, 1);
  }
};

struct LeaveOutFaultyPoints {
  Span<const int64_t> depth;
  Span<const int64_t> feat;
  Span<const int64_t> bev;
  Span<const int64_t> source;
  Span<int64_t> target;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    target[point] = depth[point] < 0 || feat[point] < 0 || bev[point] < 0 ? -1 : source[point];
  }
};

struct ReadIntervals {
  ElementView storedStarts;
  ElementView storedLengths;
  int64_t points;
  Span<int64_t> starts;
  Span<int64_t> lengths;
  Span<uint8_t> faulty;

  BATCHSCOPE_KERNEL void operator()(int64_t interval) const {
    const double start = storedStarts.numberAt(interval);
    const double length = storedLengths.numberAt(interval);
    const auto all = static_cast<double>(points);
    const bool isSound =
        length == 0 || (isWholeWithin(length, 1, all) && isWholeWithin(start, 0, all - length));
    starts[interval] = isWholeWithin(start, INT32_MIN, INT32_MAX) ? static_cast<int64_t>(start) : 0;
    lengths[interval] = isSound ? static_cast<int64_t>(length) : 0;
    faulty[interval] = isSound ? 0 : 1;
  }
};

struct FlagChanges {
  Span<const int64_t> values;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem value) const {
    if (!value.reaches(-1)) {
      flags[value.index] = 1;
      return;
    }
    flags[value.index] = bitsIf(values[value.index] != values[value.index - 1], 1);
  }
};

struct MeasureRuns {
  Span<const int64_t> starts;
  int64_t end;
  Span<int64_t> lengths;

  BATCHSCOPE_KERNEL void operator()(int64_t run) const {
    lengths[run] = (run + 1 < starts.size() ? starts[run + 1] : end) - starts[run];
  }
};

/// Gives each interval the key of its first point, or -1 if it is empty.
struct KeyIntervals {
  Span<const int64_t> keys;
  Span<const int64_t> starts;
  Span<const int64_t> lengths;
  Span<int64_t> keyed;

  BATCHSCOPE_KERNEL void operator()(int64_t interval) const {
    keyed[interval] = lengths[interval] > 0 ? keys[starts[interval]] : -1;
  }
};

struct CountGroupedPoints {
  GroupedPoints groups;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(int64_t group) const {
    int64_t count = 0;
    groups.forEachInterval(group, [&](int64_t begin, int64_t end) { count += end - begin; });
    counts[group] = count;
  }
};

/// Adds each run of values in one bin at once, since threads would queue for an atomic on every
/// value.
struct CountInBins {
  static constexpr int itemsPerThread = 16;

  Span<const int64_t> values;
  int64_t binWidth;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(Share share) const {
    for (int64_t index = share.begin; index < share.end;) {
      const int64_t first = values[index];
      index += share.step;
      if (first < 0) {
        continue;
      }
      const int64_t bin = quotientOf(first, binWidth);
      int64_t run = 1;
      for (; index < share.end && static_cast<uint64_t>(values[index] - bin * binWidth) <
                                      static_cast<uint64_t>(binWidth);
           index += share.step) {
        ++run;
      }
      atomically<Atomic::Add>(counts[bin], run);
    }
  }
};

struct NoteFirstPlaces {
  Span<const int64_t> values;
  Span<int64_t> places;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    if (values[index] >= 0) {
      atomically<Atomic::Min>(places[values[index]], index);
    }
  }
};

struct FlagListed {
  Span<const int64_t> values;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    if (values[index] >= 0) {
      raiseFlag(flags[values[index]]);
    }
  }
};

}  // namespace batchscope::bev
