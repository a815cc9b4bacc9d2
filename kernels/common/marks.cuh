#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"

namespace batchscope {

inline constexpr int marksPerTile = 64;

BATCHSCOPE_KERNEL int64_t countMarkedIn(Span<const uint8_t> marks, uint8_t bits, int64_t begin,
                                        int64_t end) {
  int count = 0;
  for (int64_t index = begin; index < end; ++index) {
    count += (marks[index] & bits) != 0 ? 1 : 0;
  }
  return count;
}

struct CountMarkedInTile {
  static constexpr int weight = 8;
  static constexpr uint64_t everyByte = 0x0101010101010101;

  Span<const uint8_t> marks;
  uint8_t bits;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(int64_t tile) const {
    const int64_t first = tile * marksPerTile;
    if (first + marksPerTile > marks.size()) {
      counts[tile] = countMarkedIn(marks, bits, first, marks.size());
      return;
    }
    uint64_t byteSums = 0;
    for (int part = 0; part < marksPerTile; part += wideBytes) {
      const auto wide = bitCast<Wide>(loadLanes<wideBytes>(marks, first + part, true));
      byteSums += flagsOfEight(wide.low) + flagsOfEight(wide.high);
    }
    // The product's top byte is the sum of all eight.
    counts[tile] = static_cast<int64_t>(byteSums * everyByte >> 56U);
  }

  /// 1 in each byte that is marked. Adding 0x7f carries any of its lower bits into its highest.
  BATCHSCOPE_KERNEL uint64_t flagsOfEight(uint64_t eight) const {
    const uint64_t kept = eight & (bits * everyByte);
    const uint64_t lowerBits = 0x7f * everyByte;
    return ((((kept & lowerBits) + lowerBits) | kept) >> 7U) & everyByte;
  }
};

struct ListMarkedInTile {
  static constexpr int weight = marksPerTile;

  Span<const uint8_t> marks;
  uint8_t bits;
  Span<const int64_t> tileOffsets;
  Span<int64_t> indices;

  BATCHSCOPE_KERNEL void operator()(int64_t tile) const {
    const int64_t end = lesser(tileOffsets[tile + 1], indices.size());
    int64_t next = tileOffsets[tile];
    // An index that is not marked is written over by the next, which spares a branch.
    for (int64_t index = tile * marksPerTile; next < end; ++index) {
      indices[next] = index;
      next += (marks[index] & bits) != 0 ? 1 : 0;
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
