#pragma once

// What can be wrong with supplied ranks and intervals. None of it takes memory for each cell, or
// time for each pair of an interval and a point. Devices agree exactly.

#include <cstdint>

#include "kernels/bev/geometry.h"

namespace batchscope::bev {

struct CoverFault {
  static constexpr uint8_t gap = 1;
  static constexpr uint8_t overlap = 2;
  static constexpr uint8_t mixedCells = 4;
};

/// For each point. `groups` are the intervals by cell.
Buffer<uint8_t> findCoverFaults(Device& device, Span<const int64_t> ranksBev, const Groups& groups);

/// For each of `intervals`: 1 if it begins in the same cell as an earlier one.
Buffer<const uint8_t> flagSplits(Device& device, const Groups& groups, int64_t intervals);

/// Past this, float32 holds only every second whole number.
inline constexpr int64_t lastExactInFloat32 = int64_t{1} << 24U;

struct RankFault {
  static constexpr uint8_t unsorted = 1;
  static constexpr uint8_t repeated = 2;
  static constexpr uint8_t wrongPixel = 4;
  static constexpr uint8_t wrongSample = 8;
  static constexpr uint8_t large = 16;         ///< past lastExactInFloat32
  static constexpr uint8_t neverRounded = 32;  ///< no float32 holds it
};

/// For each point. `firstListings` are the firstPlaces of the depth ranks.
Buffer<const uint8_t> findRankFaults(Device& device, const Ranks& ranks, const Frustum& frustum,
                                     const Grid& grid, Span<const int64_t> firstListings);

/// For each frustum point: 1 if it is surely in the grid, and yet not listed.
Buffer<const uint8_t> flagMissing(Device& device, const PlacedPoints& placed,
                                  Span<const int64_t> firstListings);

}  // namespace batchscope::bev
