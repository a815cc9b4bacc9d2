#pragma once

// What a zoomed-out view needs to know about a run of values. None of these is a mean or a sample,
// so a single odd value always shows. A summary starts out as that of no values.

#include <cfloat>
#include <cstdint>

#include "kernels/device/intrinsics.cuh"

namespace batchscope {

/// The marks that any element has.
struct AnyMarks {
  using Value = uint8_t;

  uint8_t marks = 0;

  BATCHSCOPE_KERNEL void add(uint8_t value) { marks |= value; }

  BATCHSCOPE_KERNEL void merge(const AnyMarks& other) { marks |= other.marks; }
};

/// How many elements have each of the eight marks.
struct MarkCounts {
  using Value = uint8_t;
  static constexpr unsigned bits = 8;

  uint32_t counts[bits] = {};

  BATCHSCOPE_KERNEL void add(uint8_t value) {
    for (unsigned bit = 0; bit < bits; ++bit) {
      counts[bit] += (uint32_t{value} >> bit) & 1U;
    }
  }

  BATCHSCOPE_KERNEL void merge(const MarkCounts& other) {
    for (unsigned bit = 0; bit < bits; ++bit) {
      counts[bit] += other.counts[bit];
    }
  }

  /// Returns the count of one mark, which must have exactly one bit set.
  int64_t of(uint8_t mark) const { return counts[__builtin_ctz(mark)]; }
};

struct IntegerExtent {
  using Value = int64_t;

  int64_t least = INT64_MAX;
  int64_t most = INT64_MIN;

  BATCHSCOPE_KERNEL void add(int64_t value) { merge({value, value}); }

  BATCHSCOPE_KERNEL void merge(const IntegerExtent& other) {
    least = lesser(least, other.least);
    most = greater(most, other.most);
  }

  bool empty() const { return least > most; }
};

/// The least and the greatest of the finite values.
struct FloatExtent {
  using Value = float;

  float least = FLT_MAX;
  float most = -FLT_MAX;

  BATCHSCOPE_KERNEL void add(float value) {
    if (isFinite(value)) {
      merge({value, value});
    }
  }

  BATCHSCOPE_KERNEL void merge(const FloatExtent& other) {
    least = lesser(least, other.least);
    most = greater(most, other.most);
  }

  bool empty() const { return least > most; }
};

inline constexpr int pyramidFanOut = 16;

template <class Summary>
struct SummariseValues {
  static constexpr int weight = pyramidFanOut;

  Span<const typename Summary::Value> values;
  Span<Summary> level;

  BATCHSCOPE_KERNEL void operator()(int64_t block) const {
    Summary summary;
    for (int child = 0; child < pyramidFanOut; ++child) {
      summary.add(values[block * pyramidFanOut + child]);
    }
    level[block] = summary;
  }
};

template <class Summary>
struct MergeSummaries {
  static constexpr int weight = pyramidFanOut;

  Span<const Summary> below;
  Span<Summary> level;

  BATCHSCOPE_KERNEL void operator()(int64_t block) const {
    Summary summary;
    for (int child = 0; child < pyramidFanOut; ++child) {
      summary.merge(below[block * pyramidFanOut + child]);
    }
    level[block] = summary;
  }
};

}  // namespace batchscope
