#pragma once

#include <cfloat>
#include <cstdint>

#include "kernels/common/elements.cuh"
#include "kernels/tensors/tiles.cuh"

namespace batchscope::tensors {

inline constexpr int histogramBins = 64;

/// What a first pass learns. `least`, `most` and `sum` cover only the finite values.
struct Moments {
  double least = DBL_MAX;
  double most = -DBL_MAX;
  double sum = 0;
  int64_t nans = 0;
  int64_t positiveInfinities = 0;
  int64_t negativeInfinities = 0;
  int64_t firstNonFinite = INT64_MAX;  ///< It is an index, and only MeasureTile sets it.

  BATCHSCOPE_KERNEL void add(double value) {
    if (isFinite(value)) {
      least = lesser(least, value);
      most = greater(most, value);
      sum += value;
    } else if (value > 0) {
      ++positiveInfinities;
    } else if (value < 0) {
      ++negativeInfinities;
    } else {
      ++nans;
    }
  }

  BATCHSCOPE_KERNEL void merge(const Moments& other) {
    least = lesser(least, other.least);
    most = greater(most, other.most);
    sum += other.sum;
    nans += other.nans;
    positiveInfinities += other.positiveInfinities;
    negativeInfinities += other.negativeInfinities;
    firstNonFinite = lesser(firstNonFinite, other.firstNonFinite);
  }

  bool hasFinite() const { return least <= most; }

  int64_t nonFinite() const { return nans + positiveInfinities + negativeInfinities; }
};

struct MeasureTile {
  static constexpr int weight = elementsPerTile;

  ElementView elements;
  int64_t firstIndex;
  double scale;
  Span<Moments> tiles;

  BATCHSCOPE_KERNEL void operator()(int64_t tile) const {
    Moments moments;
    elements.withReader([&](const auto& read) {
      forEachOfTile(tile, elements.size(), [&](int64_t index) {
        const auto value = static_cast<double>(read(index));
        moments.add(value * scale);
        if (!isFinite(value)) {
          moments.firstNonFinite = lesser(moments.firstNonFinite, firstIndex + index);
        }
      });
    });
    tiles[tile] = moments;
  }
};

struct SumOfSquares {
  double value = 0;

  BATCHSCOPE_KERNEL void merge(const SumOfSquares& other) { value += other.value; }
};

/// The second pass, once the range and the mean are known. Each tile has bins of its own, which
/// spares the atomics that would all hit the same few bins.
struct SpreadTile {
  static constexpr int weight = elementsPerTile;

  ElementView elements;
  double halfLeast;  ///< The range is kept in halves, since its whole width may overflow.
  double binsPerHalf;
  double scale;
  double scaledMean;
  Span<SumOfSquares> squaredDeviations;
  Span<uint8_t> bins;

  BATCHSCOPE_KERNEL void operator()(int64_t tile) const {
    for (int bin = 0; bin < histogramBins; ++bin) {
      bins[tile * histogramBins + bin] = 0;
    }
    double squares = 0;
    elements.withReader([&](const auto& read) {
      forEachOfTile(tile, elements.size(), [&](int64_t index) {
        const auto value = static_cast<double>(read(index));
        if (isFinite(value)) {
          const double place = greater(0.0, (value / 2 - halfLeast) * binsPerHalf);
          ++bins[tile * histogramBins + static_cast<int>(lesser(histogramBins - 1.0, place))];
          const double deviation = value * scale - scaledMean;
          squares += deviation * deviation;
        }
      });
    });
    squaredDeviations[tile] = {squares};
  }
};

static_assert(elementsPerTile <= UINT8_MAX && elementsPerStretch <= UINT16_MAX);

/// A row of the launch is a stretch, and a column is a bin.
struct AddUpBins {
  using Lane = float;
  static constexpr int weight = tilesPerStretch;

  Span<const uint8_t> ofTiles;
  Span<uint16_t> ofStretches;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    uint16_t sums[Width] = {};
    for (int64_t tile = item.row * tilesPerStretch; tile < (item.row + 1) * tilesPerStretch;
         ++tile) {
      for (int lane = 0; lane < Width; ++lane) {
        sums[lane] += ofTiles[tile * histogramBins + item.column + lane];
      }
    }
    for (int lane = 0; lane < Width; ++lane) {
      ofStretches[item.row * histogramBins + item.column + lane] = sums[lane];
    }
  }
};

/// Covers a part of a table with a grid of blocks.
struct BlockGrid {
  int64_t firstRow = 0;
  int64_t firstColumn = 0;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t blockRows = 1;  ///< A block has this many rows of elements.
  int64_t blockColumns = 1;

  BATCHSCOPE_KERNEL int64_t height() const { return divideRoundingUp(rows, blockRows); }

  BATCHSCOPE_KERNEL int64_t width() const { return divideRoundingUp(columns, blockColumns); }

  bool operator==(const BlockGrid&) const = default;
};

struct MeasureBlock {
  static constexpr int weight = 256;

  ElementView table;
  int64_t tableColumns;
  BlockGrid grid;
  Span<Moments> blocks;

  BATCHSCOPE_KERNEL void operator()(int64_t block) const {
    const int64_t top = block / grid.width() * grid.blockRows;
    const int64_t left = block % grid.width() * grid.blockColumns;
    const int64_t bottom = lesser(top + grid.blockRows, grid.rows);
    const int64_t right = lesser(left + grid.blockColumns, grid.columns);
    Moments moments;
    table.withReader([&](const auto& read) {
      for (int64_t row = top; row < bottom; ++row) {
        const int64_t start = (grid.firstRow + row) * tableColumns + grid.firstColumn;
        for (int64_t column = left; column < right; ++column) {
          moments.add(static_cast<double>(read(start + column)));
        }
      }
    });
    blocks[block] = moments;
  }
};

struct GatherSlice {
  Span<const std::byte> source;
  int64_t elementBytes;
  int64_t columns;
  int64_t rowStride;
  int64_t columnStride;
  Span<std::byte> target;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const int64_t from = index / columns * rowStride + index % columns * columnStride;
    for (int64_t byte = 0; byte < elementBytes; ++byte) {
      target[index * elementBytes + byte] = source[from * elementBytes + byte];
    }
  }
};

}  // namespace batchscope::tensors
