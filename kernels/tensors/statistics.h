#pragma once

// Summaries of stored elements. Devices agree exactly.

#include <array>
#include <cstdint>

#include "kernels/common/convert.h"
#include "kernels/tensors/statistics.cuh"

namespace batchscope::tensors {

/// Adds to `moments`, so that a tensor can be taken a whole number of tiles at a time. Each
/// value is multiplied by `scale` first, with which a sum can be kept from overflowing.
void addMoments(Device& device, const StoredElements& elements, Moments& moments,
                int64_t firstIndex = 0, double scale = 1);

struct Spread {
  SumOfSquares squaredDeviations;
  std::array<int64_t, histogramBins> bins{};  ///< They are equal parts of the finite range.
};

/// Adds the elements to `spread`. The deviations are multiplied by `scale` before they are squared.
void addSpread(Device& device, const StoredElements& elements, const Moments& moments, double mean,
               Spread& spread, double scale = 1);

/// Returns the moments of each block of the grid, row after row.
Buffer<const Moments> measureBlocks(Device& device, const StoredElements& table,
                                    int64_t tableColumns, const BlockGrid& grid);

/// Copies the elements that two strides pick into C order.
Buffer<const std::byte> gatherSlice(Device& device, const StoredElements& source, int64_t rows,
                                    int64_t columns, int64_t rowStride, int64_t columnStride);

}  // namespace batchscope::tensors
