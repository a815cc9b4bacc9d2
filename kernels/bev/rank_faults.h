#pragma once

// These find the faults of supplied ranks and intervals. None of them takes memory for each cell,
// or time for each pair of an interval and a point. Devices agree exactly.

#include <cstdint>

#include "kernels/bev/geometry.h"

namespace batchscope::bev {

struct CoverFault {
  static constexpr uint8_t gap = 1;
  static constexpr uint8_t overlap = 2;
  static constexpr uint8_t mixedCells = 4;
};

/// Returns a CoverFault for each point. `groups` are the intervals, grouped by cell.
Buffer<uint8_t> findCoverFaults(Device& device, Span<const int64_t> ranksBev, const Groups& groups);

/// Returns 1 for each interval that begins in the same cell as an earlier one. `intervals` is the
/// number of all intervals.
Buffer<const uint8_t> flagSplits(Device& device, const Groups& groups, int64_t intervals);

/// Past this, float32 holds only every second whole number.
inline constexpr int64_t lastExactInFloat32 = int64_t{1} << 24U;

struct RankFault {
  static constexpr uint8_t unsorted = 1;
  static constexpr uint8_t repeated = 2;
  static constexpr uint8_t wrongPixel = 4;
  static constexpr uint8_t wrongSample = 8;
  static constexpr uint8_t large = 16;         ///< The cell rank is past lastExactInFloat32.
  static constexpr uint8_t neverRounded = 32;  ///< No float32 holds the cell rank exactly.
};

/// Returns a RankFault for each point. `firstListings` are the firstPlaces of the depth ranks.
Buffer<const uint8_t> findRankFaults(Device& device, const Ranks& ranks, const Frustum& frustum,
                                     const Grid& grid, Span<const int64_t> firstListings);

/// Returns 1 for each frustum point that is surely in the grid, and yet is not listed.
Buffer<const uint8_t> flagMissing(Device& device, const PlacedPoints& placed,
                                  Span<const int64_t> firstListings);

}  // namespace batchscope::bev
