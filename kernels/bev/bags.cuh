#pragma once

#include <cstdint>

#include "kernels/bev/bags.h"
#include "kernels/bev/ranks.cuh"
#include "kernels/device/quad.cuh"

namespace batchscope::bev {

/// Runs over the groups. `sizes` must be filled with 0 beforehand.
struct SizeBags {
  Span<const int64_t> keys;
  Span<const int64_t> points;
  int64_t firstKey;
  Span<int64_t> sizes;

  BATCHSCOPE_KERNEL void operator()(int64_t group) const {
    sizes[keys[group] - firstKey] = points[group];
  }
};

/// Runs over the groups.
struct FillBags {
  static constexpr int weight = 32;

  GroupedPoints groups;
  Span<const int64_t> keys;
  int64_t firstKey;
  Span<const int64_t> weightRanks;
  Span<const int64_t> rowRanks;
  Span<const int64_t> offsets;
  Span<TermRanks> terms;

  BATCHSCOPE_KERNEL void operator()(int64_t group) const {
    int64_t next = offsets[keys[group] - firstKey];
    groups.forEachPoint(group, [&](int64_t point) {
      terms[next++] = {static_cast<int32_t>(weightRanks[point]),
                       static_cast<int32_t>(rowRanks[point])};
    });
  }
};

/// A row of the launch is a bag, and a column is a channel.
struct PoolBags {
  static constexpr bool gainsFromAvx512 = true;
  using Lane = float;
  static constexpr int weight = 16;

  /// A block has as many bags as there are floats in a cache line of a CPU.
  static constexpr int bagsPerBlock = 16;
  static constexpr int termsAhead = 24;

  Span<const int64_t> offsets;
  Span<const TermRanks> terms;
  Span<const float> weights;
  Span<const float> table;
  Arrangement arrangement;
  Span<float> tensor;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    if constexpr (Width * sizeof(float) <= wideBytes) {
      poolOne(item);
    } else if (item.row % bagsPerBlock == 0) {
      poolBlock(item);
    }
  }

  template <int Width>
  BATCHSCOPE_KERNEL void sumInto(float (&result)[Width], LaneItem<Width> item) const {
    const int64_t channels = arrangement.channels();
    float sum[Width];
    BATCHSCOPE_UNROLLED
    for (int lane = 0; lane < Width; ++lane) {
      sum[lane] = 0;
    }
    for (int64_t index = offsets[item.row], end = offsets[item.row + 1]; index < end; ++index) {
      prefetch(weights, terms[lesser(index + termsAhead, terms.size() - 1)].weight);
      const TermRanks term = terms[index];
      const float factor = weights[term.weight];
      const int64_t first = term.row * channels + item.column;
      if constexpr (Width * sizeof(float) == wideBytes) {
        const Lanes<float, Width> row = loadLanes<Width>(table, first, channels % Width == 0);
        for (int lane = 0; lane < Width; ++lane) {
          sum[lane] += factor * row.values[lane];
        }
      } else {
        for (int lane = 0; lane < Width; ++lane) {
          sum[lane] += factor * table[first + lane];
        }
      }
    }
    BATCHSCOPE_UNROLLED
    for (int lane = 0; lane < Width; ++lane) {
      result[lane] = sum[lane];
    }
  }

  template <int Width>
  BATCHSCOPE_KERNEL void poolOne(LaneItem<Width> item) const {
    float sums[Width];
    sumInto(sums, item);
    const int64_t first = arrangement.offsetOf(TableEntry{item.row, item.column});
    for (int lane = 0; lane < Width; ++lane) {
      tensor[first + lane * arrangement.channelStride()] = sums[lane];
    }
  }

  /// On a CPU, the item for the first bag of a block pools the whole block. With the channels
  /// first, it can then write each cache line at once, which is several times quicker than a float
  /// at a time.
  template <int Width>
  BATCHSCOPE_KERNEL void poolBlock(LaneItem<Width> item) const {
    const auto bags = lesser<int64_t>(bagsPerBlock, arrangement.rows() - item.row);
    const int64_t stride = arrangement.channelStride();
    if (bags < bagsPerBlock || !arrangement.liesInLine(item.row, bagsPerBlock)) {
      for (int64_t bag = item.row; bag < item.row + bags; ++bag) {
        poolOne(LaneItem<Width>{bag, item.column});
      }
      return;
    }
    float sums[bagsPerBlock][Width];
    for (int bag = 0; bag < bagsPerBlock; ++bag) {
      sumInto(sums[bag], LaneItem<Width>{item.row + bag, item.column});
    }
    const int64_t first = arrangement.offsetOf(TableEntry{item.row, item.column});
    for (int lane = 0; lane < Width; lane += 4) {
      Quad squares[bagsPerBlock / 4][4];
      for (int bag = 0; bag < bagsPerBlock; ++bag) {
        memcpy(&squares[bag / 4][bag % 4], &sums[bag][lane], sizeof(Quad));
      }
      for (auto& square : squares) {
        transpose(square);
      }
      for (int row = 0; row < 4; ++row) {
        float* line = tensor.address(first + (lane + row) * stride, bagsPerBlock);
        for (const auto& square : squares) {
          memcpy(line, &square[row], sizeof(Quad));
          line += 4;
        }
      }
    }
  }
};

}  // namespace batchscope::bev
