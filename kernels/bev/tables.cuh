#pragma once

#include <cstdint>

#include "kernels/bev/arrangement.h"
#include "kernels/device/launch_shapes.cuh"

namespace batchscope::bev {

struct IndexRows {
  Span<const int64_t> rows;
  int64_t firstRow;
  Span<int64_t> index;

  BATCHSCOPE_KERNEL void operator()(int64_t place) const { index[rows[place] - firstRow] = place; }
};

struct LookUpRows {
  Span<const int64_t> index;
  Span<const int64_t> rows;
  Span<int64_t> places;

  BATCHSCOPE_KERNEL void operator()(int64_t which) const {
    places[which] = rows[which] < 0 ? -1 : index[rows[which]];
  }
};

/// A row of the launch is a line of the tensor.
struct SpreadSums {
  using Lane = float;

  Arrangement arrangement;
  Span<const int64_t> index;
  Span<const float> sums;
  Span<float> tensor;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    const int64_t line = lineOf(item.row);
    const TableEntry start = arrangement.startOfLine(line);
    for (int64_t step = item.column; step < item.column + Width; ++step) {
      const TableEntry entry = arrangement.along(start, step);
      const int64_t place = index[entry.row];
      tensor[line * arrangement.lineLength() + step] =
          place < 0 ? 0 : sums[place * arrangement.channels() + entry.channel];
    }
  }

  /// Returns the line that a row of the launch writes. Lines that differ only in their channel come
  /// one after another, since they read the same rows.
  BATCHSCOPE_KERNEL int64_t lineOf(int64_t turn) const {
    const int64_t linesPerChannel =
        quotientOf(arrangement.channelStride(), arrangement.lineLength());
    if (linesPerChannel <= 1) {
      return turn;
    }
    const int64_t channels = arrangement.channels();
    const int64_t place = quotientOf(turn, channels);
    const int64_t block = quotientOf(place, linesPerChannel);
    const int64_t channel = turn - place * channels;
    return (block * channels + channel) * linesPerChannel + place - block * linesPerChannel;
  }
};

struct FindRowOffsets {
  static constexpr int weight = 16;

  Arrangement arrangement;
  Span<const int64_t> rows;
  Span<int64_t> offsets;

  BATCHSCOPE_KERNEL void operator()(int64_t row) const {
    offsets[row] = arrangement.offsetOf({rows[row], 0});
  }
};

/// A row of the launch is one channel of a block of rows. So a tensor with its channels first is
/// read along its lines, and the block of the table stays in the cache.
struct PickRows {
  using Lane = float;
  static constexpr int blockRows = 64;

  Span<const float> tensor;
  Span<const int64_t> offsets;
  int64_t channels;
  int64_t channelStride;
  Span<float> table;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    const int64_t block = quotientOf(item.row, channels);
    const int64_t channel = item.row - block * channels;
    const int64_t first = block * blockRows + item.column;
    for (int64_t row = first; row < lesser(first + Width, offsets.size()); ++row) {
      table[row * channels + channel] = tensor[offsets[row] + channel * channelStride];
    }
  }
};

struct FindOffsets {
  static constexpr int weight = 16;

  Span<const int64_t> rows;
  Span<const int64_t> values;
  Arrangement arrangement;
  Span<int64_t> offsets;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const int64_t channels = arrangement.channels();
    offsets[index] =
        arrangement.offsetOf({rows[values[index] / channels], values[index] % channels});
  }
};

}  // namespace batchscope::bev
