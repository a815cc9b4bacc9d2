#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "kernels/common/elements.cuh"
#include "kernels/device/launch_shapes.cuh"

namespace batchscope {

template <class Value>
struct Fill {
  Value value;
  Span<Value> target;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const { target[index] = value; }
};

struct CountUp {
  int64_t first;
  Span<int64_t> target;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const { target[index] = first + index; }
};

struct Gather {
  Span<const int64_t> source;
  Span<const int64_t> indices;
  Span<int64_t> target;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const { target[index] = source[indices[index]]; }
};

struct PairWithKeys {
  Span<const int64_t> keys;
  Span<const int64_t> indices;
  Span<int64_t> pairedKeys;
  Span<int64_t> pairedIndices;

  BATCHSCOPE_KERNEL void operator()(int64_t pair) const {
    pairedKeys[pair] = keys[indices[pair]];
    pairedIndices[pair] = indices[pair];
  }
};

struct SpreadRows {
  Span<const int64_t> values;
  int64_t width;
  int64_t corner;
  Span<int64_t> table;

  BATCHSCOPE_KERNEL void operator()(RaggedItem value) const {
    table[value.segment * width + corner + value.place] = values[value.index];
  }
};

struct GatherRows {
  using Lane = std::byte;

  Span<const std::byte> firstTable;
  Span<const std::byte> secondTable;
  int64_t rowBytes;
  Span<const int64_t> sourceRows;
  Span<std::byte> target;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    if constexpr (Width >= wideBytes) {
      if (rowBytes % wideBytes == 0) {
        copy<Wide>(item);
        return;
      }
    }
    copy<std::byte>(item);
  }

  template <class Unit, int Width>
  BATCHSCOPE_KERNEL void copy(LaneItem<Width> item) const {
    constexpr int step = sizeof(Unit);
    const int64_t sourceRow = sourceRows[item.row];
    const int64_t to = item.row * rowBytes + item.column;
    if (sourceRow < 0) {
      for (int offset = 0; offset < Width; offset += step) {
        storeAligned(target, to + offset, Unit{});
      }
      return;
    }

    const int64_t joined = sourceRow * rowBytes + item.column;
    const bool inFirst = joined < firstTable.size();
    const Span<const std::byte> table = inFirst ? firstTable : secondTable;
    const int64_t from = inFirst ? joined : joined - firstTable.size();
    for (int offset = 0; offset < Width; offset += step) {
      storeAligned(target, to + offset, loadAligned<Unit>(table, from + offset));
    }
  }
};

/// Partial sum p of a row takes its elements p, p + partials, and so on. That order is the same
/// at every lane width, and neighbouring GPU threads read neighbouring memory.
struct SumSquares {
  using Lane = double;
  static constexpr int weight = 16;

  ElementView table;
  int64_t width;
  int64_t partials;
  Span<double> sums;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    double sum[Width] = {};
    table.withReader([&](const auto& read) {
      const auto addSquare = [&](int64_t column, int lane) {
        const auto value = static_cast<double>(read(item.row * width + column + lane));
        sum[lane] += value * value;
      };
      int64_t column = item.column;
      for (; column + Width <= width; column += partials) {
        for (int lane = 0; lane < Width; ++lane) {
          addSquare(column, lane);
        }
      }
      for (int lane = 0; lane < Width; ++lane) {
        if (column + lane < width) {
          addSquare(column, lane);
        }
      }
    });
    for (int lane = 0; lane < Width; ++lane) {
      sums[item.row * partials + item.column + lane] = sum[lane];
    }
  }
};

struct FinishNorms {
  static constexpr int weight = 32;

  Span<const double> sums;
  int64_t partials;
  Span<float> norms;

  BATCHSCOPE_KERNEL void operator()(int64_t row) const {
    double total = 0;
    for (int64_t partial = 0; partial < partials; ++partial) {
      total += sums[row * partials + partial];
    }
    norms[row] = static_cast<float>(sqrt(total));
  }
};

struct AlignColumns {
  Span<const int64_t> values;
  int64_t width;  ///< This is the width of the values.
  int64_t firstColumn;
  Span<int64_t> table;

  BATCHSCOPE_KERNEL void operator()(RaggedItem cell) const {
    const int64_t column = cell.place - firstColumn;
    table[cell.index] = column >= 0 && column < width ? values[cell.segment * width + column] : 0;
  }
};

}  // namespace batchscope
