#pragma once

#include <cstdint>

#include "kernels/device/launch_shares.h"

namespace batchscope {

inline constexpr int marksPerTile = 64;

template <class Mark>
BATCHSCOPE_KERNEL int64_t countMarkedIn(Span<const Mark> marks, Mark bits, int64_t begin,
                                        int64_t end) {
  int count = 0;
  for (int64_t index = begin; index < end; ++index) {
    count += (marks[index] & bits) != 0 ? 1 : 0;
  }
  return count;
}

/// Counts a 64-bit word of marks at a time, with each mark as a lane of the word.
template <class Mark>
struct CountMarkedInTile {
  static constexpr int weight = 8 * sizeof(Mark);
  static constexpr unsigned laneBits = 8 * sizeof(Mark);
  static constexpr int marksPerLoad = wideBytes / sizeof(Mark);
  static constexpr uint64_t fullLane = (uint64_t{1} << laneBits) - 1;
  static constexpr uint64_t everyLane = UINT64_MAX / fullLane;

  Span<const Mark> marks;
  Mark bits;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(int64_t tile) const {
    const int64_t first = tile * marksPerTile;
    if (first + marksPerTile > marks.size()) {
      counts[tile] = countMarkedIn(marks, bits, first, marks.size());
      return;
    }
    uint64_t laneSums = 0;
    for (int part = 0; part < marksPerTile; part += marksPerLoad) {
      const auto wide = bitCast<Wide>(loadLanes<marksPerLoad>(marks, first + part, true));
      laneSums += flagsOfWord(wide.low) + flagsOfWord(wide.high);
    }
    // The product's top lane is the sum of all lanes.
    counts[tile] = static_cast<int64_t>(laneSums * everyLane >> (64 - laneBits));
  }

  /// Returns 1 in each lane that is marked. The addition carries any of a lane's lower bits into
  /// its highest.
  BATCHSCOPE_KERNEL uint64_t flagsOfWord(uint64_t word) const {
    const uint64_t kept = word & (bits * everyLane);
    const uint64_t lowerBits = (fullLane >> 1U) * everyLane;
    return ((((kept & lowerBits) + lowerBits) | kept) >> (laneBits - 1)) & everyLane;
  }
};

/// Runs over words of 16 bytes, and adds the count of each wanted bit to its sum.
template <class Mark>
struct CountEachBit {
  static constexpr int itemsPerThread = 8;
  static constexpr int weight = 4;
  static constexpr unsigned bitCount = 8 * sizeof(Mark);
  static constexpr int marksPerLoad = CountMarkedInTile<Mark>::marksPerLoad;

  Span<const Mark> marks;
  Mark wanted;
  Span<int64_t> sums;

  BATCHSCOPE_KERNEL void operator()(Share words) const {
    constexpr uint64_t everyLane = CountMarkedInTile<Mark>::everyLane;
    // Most bits are faults, which stand nowhere. Those that do stand cost a pass over the cache
    // each.
    uint64_t present = 0;
    words.forEach([&](int64_t word) {
      const Wide wide = wordAt(word);
      present |= wide.low | wide.high;
    });
    present &= wanted * everyLane;
    for (unsigned bit = 0; bit < bitCount; ++bit) {
      if (const uint64_t lanes = everyLane << bit; (present & lanes) != 0) {
        int64_t count = 0;
        words.forEach([&](int64_t word) {
          const Wide wide = wordAt(word);
          count += countOnes((wide.low >> bit & everyLane) * 2 + (wide.high >> bit & everyLane));
        });
        atomically<Atomic::Add>(sums[bit], count);
      }
    }
  }

  BATCHSCOPE_KERNEL Wide wordAt(int64_t word) const {
    const int64_t first = word * marksPerLoad;
    if (first + marksPerLoad <= marks.size()) {
      return bitCast<Wide>(loadLanes<marksPerLoad>(marks, first, true));
    }
    Wide rest;
    for (int64_t index = first; index < marks.size(); ++index) {
      rest = {rest.low << bitCount | marks[index],
              rest.high << bitCount | rest.low >> (64 - bitCount)};
    }
    return rest;
  }
};

/// On a GPU each mark has a thread, so that both the loads and the stores coalesce.
template <class Mark>
struct ListMarked {
  static constexpr int itemsPerThread = 1;

  Span<const Mark> marks;
  Mark bits;
  Span<const int64_t> tileOffsets;
  Span<int64_t> indices;

  BATCHSCOPE_KERNEL void operator()(Share share) const {
    for (int64_t tile = share.begin / marksPerTile; tile * marksPerTile < share.end; ++tile) {
      const int64_t first = tile * marksPerTile;
      const int64_t end = lesser(tileOffsets[tile + 1], indices.size());
      if (first >= share.begin && first + marksPerTile <= share.end) {
        listWhole(first, tileOffsets[tile], end);
      } else if (tileOffsets[tile] < end) {
        listPart(first, greater(first, share.begin), lesser(first + marksPerTile, share.end), end);
      }
    }
  }

  /// An index that is not marked is written over by the next, which spares a branch.
  BATCHSCOPE_KERNEL void listWhole(int64_t index, int64_t next, int64_t end) const {
    for (; next < end; ++index) {
      indices[next] = index;
      next += (marks[index] & bits) != 0 ? 1 : 0;
    }
  }

  BATCHSCOPE_KERNEL void listPart(int64_t first, int64_t from, int64_t upTo, int64_t end) const {
    for (int64_t index = from; index < upTo; ++index) {
      if ((marks[index] & bits) != 0) {
        const int64_t place =
            tileOffsets[first / marksPerTile] + countMarkedIn(marks, bits, first, index);
        if (place < end) {
          indices[place] = index;
        }
      }
    }
  }
};

/// Runs over the segments. However long one is, it reads only a few tiles of it.
struct SurveyMarked {
  static constexpr int weight = 2 * marksPerTile;

  Span<const uint8_t> marks;
  uint8_t bits;
  Span<const int64_t> tileOffsets;
  Span<const int64_t> offsets;
  Span<int64_t> counts;
  Span<int64_t> first;
  Span<int64_t> last;

  BATCHSCOPE_KERNEL void operator()(int64_t segment) const {
    const int64_t begin = offsets[segment];
    const int64_t end = offsets[segment + 1];
    const int64_t count = end - begin <= marksPerTile ? countMarkedIn(marks, bits, begin, end)
                                                      : countBefore(end) - countBefore(begin);
    counts[segment] = count;
    if (count == 0) {
      first[segment] = INT64_MAX;
      last[segment] = -1;
      return;
    }
    first[segment] = isMarked(begin) ? begin : indexOfNth(countBefore(begin));
    last[segment] = isMarked(end - 1) ? end - 1 : indexOfNth(countBefore(end) - 1);
  }

  BATCHSCOPE_KERNEL bool isMarked(int64_t index) const { return (marks[index] & bits) != 0; }

  BATCHSCOPE_KERNEL int64_t countBefore(int64_t index) const {
    const int64_t tile = index / marksPerTile;
    return tileOffsets[tile] + countMarkedIn(marks, bits, tile * marksPerTile, index);
  }

  BATCHSCOPE_KERNEL int64_t indexOfNth(int64_t nth) const {
    const int64_t tile = lastAtMost(tileOffsets, nth);
    int64_t index = tile * marksPerTile - 1;
    for (int64_t seen = tileOffsets[tile]; seen <= nth;) {
      seen += isMarked(++index) ? 1 : 0;
    }
    return index;
  }
};

template <class Value>
struct UnmarkWhere {
  Span<const Value> values;
  Value value;
  uint8_t bits;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    marks[index] &= static_cast<uint8_t>(~bitsIf(values[index] == value, bits));
  }
};

struct TestMarks {
  Span<const uint8_t> marks;
  uint8_t bits;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    flags[index] = (marks[index] & bits) != 0 ? 1 : 0;
  }
};

struct FlagWithin {
  Span<const int64_t> values;
  int64_t least;
  int64_t most;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    flags[index] = bitsIf(values[index] >= least, 1) & bitsIf(values[index] <= most, 1);
  }
};

struct AddMarks {
  Span<const int64_t> indices;
  uint8_t bits;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t which) const { marks[indices[which]] |= bits; }
};

}  // namespace batchscope
