#pragma once

#include <cstdint>

#include "kernels/bev/arrangement.h"
#include "kernels/common/elements.cuh"
#include "kernels/device/launch_shapes.cuh"

namespace batchscope::bev {

struct IndexRows {
  Span<const int64_t> rows;
  int64_t firstRow;
  Span<int64_t> index;

  BATCHSCOPE_KERNEL void operator()(int64_t place) const { index[rows[place] - firstRow] = place; }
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
    const TableEntry start = arrangement.startOfLine(item.row);
    for (int64_t step = item.column; step < item.column + Width; ++step) {
      const TableEntry entry = arrangement.along(start, step);
      const int64_t place = index[entry.row];
      tensor[item.row * arrangement.lineLength() + step] =
          place < 0 ? 0 : sums[place * arrangement.channels() + entry.channel];
    }
  }
};

struct PickRows {
  using Lane = float;

  ElementView tensor;
  Arrangement arrangement;
  Span<const int64_t> rows;
  Span<float> table;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    const int64_t from = arrangement.offsetOf({rows[item.row], item.column});
    const int64_t to = item.row * arrangement.channels() + item.column;
    tensor.withReader([&](const auto& read) {
      for (int lane = 0; lane < Width; ++lane) {
        table[to + lane] = static_cast<float>(read(from + lane * arrangement.channelStride()));
      }
    });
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
