#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"

namespace batchscope {

inline constexpr int marksPerTile = 64;

struct CountMarkedInTile {
  static constexpr int weight = marksPerTile;

  Span<const uint8_t> marks;
  uint8_t bits;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(int64_t tile) const {
    const int64_t end = lesser((tile + 1) * marksPerTile, marks.size());
    int count = 0;
    for (int64_t index = tile * marksPerTile; index < end; ++index) {
      count += (marks[index] & bits) != 0 ? 1 : 0;
    }
    counts[tile] = count;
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
    for (int64_t index = tile * marksPerTile; next < end; ++index) {
      if ((marks[index] & bits) != 0) {
        indices[next++] = index;
      }
    }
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
    flags[index] = values[index] >= least && values[index] <= most ? 1 : 0;
  }
};

struct AddMarks {
  Span<const int64_t> indices;
  uint8_t bits;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t which) const { marks[indices[which]] |= bits; }
};

/// A run adds its end and takes away its start, so the items inside it need no atomics.
struct CountMarkedRuns {
  Span<const uint8_t> marks;
  uint8_t bits;
  Span<const int64_t> offsets;
  Span<int64_t> counts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem item) const {
    if ((marks[item.index] & bits) == 0) {
      return;
    }
    const bool opens = item.place == 0 || (marks[item.index - 1] & bits) == 0;
    const bool closes =
        item.index + 1 == offsets[item.segment + 1] || (marks[item.index + 1] & bits) == 0;
    if (opens || closes) {
      atomically<Atomic::Add>(counts[item.segment],
                              (closes ? item.place + 1 : 0) - (opens ? item.place : 0));
    }
  }
};

}  // namespace batchscope
