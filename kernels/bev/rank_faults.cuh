#pragma once

#include <cstdint>

#include "kernels/bev/rank_faults.h"
#include "kernels/device/intrinsics.cuh"

namespace batchscope::bev {

/// Returns a key that sorts by cell first, and then by point.
BATCHSCOPE_KERNEL int64_t placeInCell(int64_t cell, int64_t point, int64_t points) {
  return cell * (points + 1) + point;
}

/// Adds 1 to `steps` where an interval begins, and -1 where it ends. A scan of `steps` then says
/// how many intervals hold each point.
struct NoteIntervalEnds {
  Span<const int64_t> ranksBev;
  Span<const int64_t> starts;
  Span<const int64_t> lengths;
  Span<int64_t> steps;
  Span<int64_t> openings;
  Span<int64_t> closings;

  BATCHSCOPE_KERNEL void operator()(int64_t interval) const {
    const int64_t start = starts[interval];
    atomically<Atomic::Add>(steps[start], 1);
    atomically<Atomic::Add>(steps[start + lengths[interval]], -1);
    openings[interval] = placeInCell(ranksBev[start], start, ranksBev.size());
    closings[interval] = openings[interval] + lengths[interval];
  }
};

/// Runs over the points. A point has the fault `mixedCells` unless every interval that holds it
/// begins in the point's own cell.
struct FindCoverFaults {
  static constexpr int weight = 16;

  Span<const int64_t> ranksBev;
  Span<const int64_t> holdersOfPrevious;
  Span<const int64_t> openings;  ///< They are in rising order.
  Span<const int64_t> closings;  ///< They are in rising order.
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    const int64_t holders = holdersOfPrevious[point + 1];
    if (holders == 0) {
      faults[point] = CoverFault::gap;
      return;
    }
    const int64_t place = placeInCell(ranksBev[point], point, ranksBev.size());
    const int64_t ownHolders = countAtMost(openings, place) - countAtMost(closings, place);
    faults[point] = static_cast<uint8_t>((holders > 1 ? CoverFault::overlap : 0) |
                                         (ownHolders < holders ? CoverFault::mixedCells : 0));
  }

  BATCHSCOPE_KERNEL static int64_t countAtMost(Span<const int64_t> sorted, int64_t value) {
    return sorted[0] > value ? 0 : lastAtMost(sorted, value) + 1;
  }
};

struct FlagLaterMembers {
  Span<const int64_t> firstMembers;
  Span<const int64_t> numbers;
  Span<int64_t> isLater;

  BATCHSCOPE_KERNEL void operator()(int64_t member) const {
    isLater[numbers[member]] = firstMembers[lastAtMost(firstMembers, member)] < member ? 1 : 0;
  }
};

struct FindRankFaults {
  static constexpr int weight = 4;

  Span<const int64_t> ranksDepth;
  Span<const int64_t> ranksFeat;
  Span<const int64_t> ranksBev;
  Frustum frustum;
  Grid grid;
  Span<const int64_t> firstListings;
  Span<uint8_t> faults;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    const int64_t source = ranksDepth[point];
    const int64_t cell = ranksBev[point];
    int found = 0;
    found |= point > 0 && cell < ranksBev[point - 1] ? RankFault::unsorted : 0;
    found |= firstListings[source] < point ? RankFault::repeated : 0;
    found |= ranksFeat[point] != frustum.pixelOf(source) ? RankFault::wrongPixel : 0;
    found |= cell / grid.cellsPerSample() != source / frustum.pointsPerSample()
                 ? RankFault::wrongSample
                 : 0;
    found |= cell > lastExactInFloat32 ? RankFault::large : 0;
    found |= static_cast<int64_t>(static_cast<float>(cell)) != cell ? RankFault::neverRounded : 0;
    faults[point] = static_cast<uint8_t>(found);
  }
};

struct FlagMissing {
  Span<const uint8_t> marks;
  Span<const int64_t> firstListings;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    const bool belongs = (marks[point] & FrustumMark::surelyKept) != 0;
    flags[point] = belongs && firstListings[point] == nowhere ? 1 : 0;
  }
};

}  // namespace batchscope::bev
