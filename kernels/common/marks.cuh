#pragma once

#include <cstdint>

#if defined(__SSE2__) && !defined(__CUDACC__)
#include <emmintrin.h>
#endif

#include "kernels/device/launch_shares.h"

namespace batchscope {

inline constexpr int marksPerTile = 64;

/// Reads marks a 64-bit word at a time, with each mark as a lane of the word.
template <class Mark>
struct MarkReader {
  static constexpr unsigned laneBits = 8 * sizeof(Mark);
  static constexpr unsigned marksPerWord = 64 / laneBits;
  static constexpr int marksPerLoad = wideBytes / sizeof(Mark);
  static constexpr uint64_t fullLane = (uint64_t{1} << laneBits) - 1;
  static constexpr uint64_t everyLane = UINT64_MAX / fullLane;

  Span<const Mark> marks;
  Mark bits;

  BATCHSCOPE_KERNEL bool isMarked(int64_t index) const { return (marks[index] & bits) != 0; }

  /// Returns a bit for each element of a tile, which is set if that is marked.
  BATCHSCOPE_KERNEL uint64_t flagsOf(int64_t tile) const {
    const int64_t first = tile * marksPerTile;
    uint64_t flags = 0;
    if (first + marksPerTile > marks.size()) {
      for (int64_t index = marks.size() - 1; index >= first; --index) {
        flags = 2 * flags + (isMarked(index) ? 1 : 0);
      }
      return flags;
    }
    for (unsigned part = 0; part < marksPerTile; part += marksPerLoad) {
      flags |= flagsOfWide(bitCast<Wide>(loadLanes<marksPerLoad>(marks, first + part, true)))
               << part;
    }
    return flags;
  }

  BATCHSCOPE_KERNEL uint64_t flagsOfWide(Wide wide) const {
#if defined(__SSE2__) && !defined(__CUDACC__)
    if constexpr (sizeof(Mark) == 1) {
      const __m128i kept = bitCast<__m128i>(wide) & _mm_set1_epi8(static_cast<char>(bits));
      return static_cast<uint16_t>(~_mm_movemask_epi8(_mm_cmpeq_epi8(kept, _mm_setzero_si128())));
    }
#endif
    return flagsOfWord(wide.low) | flagsOfWord(wide.high) << marksPerWord;
  }

  /// Returns a bit for each lane of a word, which is set if that lane is marked. The addition
  /// carries any of a lane's lower bits into its highest bit. The multiplication then moves the
  /// highest bits of all lanes side by side, to the top of the word.
  BATCHSCOPE_KERNEL uint64_t flagsOfWord(uint64_t word) const {
    constexpr uint64_t lowerBits = (fullLane >> 1U) * everyLane;
    constexpr uint64_t gatherer = sizeof(Mark) == 1 ? 0x0002040810204081 : 0x80000001;
    const uint64_t kept = word & (bits * everyLane);
    return ((((kept & lowerBits) + lowerBits) | kept) & ~lowerBits) * gatherer >>
           (64 - marksPerWord);
  }
};

/// Returns the flags of those elements of a tile that lie before `index`.
BATCHSCOPE_KERNEL uint64_t flagsBefore(uint64_t flags, int64_t tile, int64_t index) {
  const int64_t count = index - tile * marksPerTile;
  return count >= marksPerTile ? flags : flags & ((uint64_t{1} << greater<int64_t>(count, 0)) - 1);
}

template <class Mark>
struct CountMarkedInTile {
  static constexpr int weight = 8 * sizeof(Mark);

  MarkReader<Mark> reader;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(int64_t tile) const {
    counts[tile] = countOnes(reader.flagsOf(tile));
  }
};

/// Runs over groups of 16 bytes, and adds the count of each wanted bit to its sum.
template <class Mark>
struct CountEachBit {
  static constexpr int itemsPerThread = 8;
  static constexpr int weight = 4;
  static constexpr unsigned bitCount = 8 * sizeof(Mark);
  static constexpr int marksPerLoad = MarkReader<Mark>::marksPerLoad;

  Span<const Mark> marks;
  Mark wanted;
  Span<int64_t> sums;

  BATCHSCOPE_KERNEL void operator()(Share groups) const {
    // Most bits stand for faults, and no element has them. Only a bit that occurs gets its own
    // pass.
    Mark present = 0;
    forEachMark(groups, [&](Mark mark) { present = static_cast<Mark>(present | mark); });
    for (unsigned bit = 0; bit < bitCount; ++bit) {
      if (const auto one = static_cast<Mark>(Mark{1} << bit); (present & wanted & one) != 0) {
        atomically<Atomic::Add>(sums[bit], countOf(groups, one));
      }
    }
  }

  /// It counts in blocks, so that a CPU can keep a count of one byte in each lane.
  BATCHSCOPE_KERNEL int64_t countOf(Share groups, Mark one) const {
    constexpr int groupsPerBlock = 14;
    int64_t count = 0;
    for (int64_t first = groups.begin; first < groups.end; first += groupsPerBlock * groups.step) {
      Mark inBlock = 0;
      forEachMark(
          {first, lesser(first + groupsPerBlock * groups.step, groups.end), groups.step},
          [&](Mark mark) { inBlock = static_cast<Mark>(inBlock + ((mark & one) != 0 ? 1 : 0)); });
      count += inBlock;
    }
    return count;
  }

  template <class Use>
  BATCHSCOPE_KERNEL void forEachMark(Share groups, const Use& use) const {
    if (groups.step == 1) {
      useBetween(groups.begin * marksPerLoad, groups.end * marksPerLoad, use);
      return;
    }
    groups.forEach([&](int64_t group) {
      const int64_t first = group * marksPerLoad;
      if (first + marksPerLoad > marks.size()) {
        useBetween(first, marks.size(), use);
        return;
      }
      const Lanes<Mark, marksPerLoad> lanes = loadLanes<marksPerLoad>(marks, first, true);
      for (const Mark mark : lanes.values) {
        use(mark);
      }
    });
  }

  template <class Use>
  BATCHSCOPE_KERNEL void useBetween(int64_t begin, int64_t end, const Use& use) const {
    for (int64_t index = begin, last = lesser(end, marks.size()); index < last; ++index) {
      use(marks[index]);
    }
  }
};

/// On a GPU each mark has a thread, so that both the loads and the stores coalesce.
template <class Mark>
struct ListMarked {
  static constexpr int itemsPerThread = 1;

  MarkReader<Mark> reader;
  Span<const int64_t> tileOffsets;
  Span<int64_t> indices;

  BATCHSCOPE_KERNEL void operator()(Share share) const {
    for (int64_t tile = share.begin / marksPerTile; tile * marksPerTile < share.end; ++tile) {
      if (tileOffsets[tile] < lesser(tileOffsets[tile + 1], indices.size())) {
        listWithin(tile, share);
      }
    }
  }

  BATCHSCOPE_KERNEL void listWithin(int64_t tile, Share share) const {
    const uint64_t all = reader.flagsOf(tile);
    const uint64_t earlier = flagsBefore(all, tile, share.begin);
    uint64_t own = flagsBefore(all, tile, share.end) ^ earlier;
    const int64_t first = tileOffsets[tile] + countOnes(earlier);
    const int64_t end = lesser(first + countOnes(own), indices.size());
    if (end - first == marksPerTile) {
      for (int place = 0; place < marksPerTile; ++place) {
        indices[first + place] = tile * marksPerTile + place;
      }
      return;
    }
    for (int64_t next = first; next < end; ++next, own &= own - 1) {
      indices[next] = tile * marksPerTile + lowestOne(own);
    }
  }
};

/// Runs over the segments. However long one is, it reads only a few tiles of it.
struct SurveyMarked {
  static constexpr int weight = marksPerTile;

  MarkReader<uint8_t> reader;
  Span<const int64_t> tileOffsets;
  Span<const int64_t> offsets;
  Span<int64_t> counts;
  Span<int64_t> first;
  Span<int64_t> last;

  BATCHSCOPE_KERNEL void operator()(int64_t segment) const {
    const int64_t begin = offsets[segment];
    const int64_t end = offsets[segment + 1];
    const int64_t before = countBefore(begin);
    const int64_t count = countBefore(end) - before;
    counts[segment] = count;
    if (count == 0) {
      first[segment] = INT64_MAX;
      last[segment] = -1;
      return;
    }
    first[segment] = reader.isMarked(begin) ? begin : indexOfNth(before, begin, end);
    last[segment] = reader.isMarked(end - 1) ? end - 1 : indexOfNth(before + count - 1, begin, end);
  }

  BATCHSCOPE_KERNEL int64_t countBefore(int64_t index) const {
    const int64_t tile = index / marksPerTile;
    return tileOffsets[tile] + countOnes(flagsBefore(reader.flagsOf(tile), tile, index));
  }

  /// Returns the index of the `nth` marked element, counted from 0 over all segments. That element
  /// must lie between `begin` and `end`.
  BATCHSCOPE_KERNEL int64_t indexOfNth(int64_t nth, int64_t begin, int64_t end) const {
    const int64_t tile =
        lastAtMost(tileOffsets, nth, begin / marksPerTile, (end - 1) / marksPerTile + 1);
    uint64_t flags = reader.flagsOf(tile);
    for (int64_t seen = tileOffsets[tile]; seen < nth; ++seen) {
      flags &= flags - 1;
    }
    return tile * marksPerTile + lowestOne(flags);
  }
};

template <class Value>
struct UnmarkWhere {
  static constexpr bool gainsFromAvx512 = true;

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
