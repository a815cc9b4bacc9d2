#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/intake/square_mask.cuh"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

/// An item is a query slot and some keys of its row.
struct FindCrossings {
  using Lane = uint8_t;

  intake::Squares squares;
  Span<const uint8_t> facts;
  Span<const int64_t> spanOffsets;
  Span<int64_t> firstSeen;
  Span<uint8_t> pairs;  ///< It is empty if the pairs are not wanted.

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    const int64_t query = item.row;
    const int64_t row = query / squares.side;
    const int64_t rowStart = row * squares.side;
    const int64_t line = squares.lineOf(row, query - rowStart);
    const int64_t span = lastAtMost(spanOffsets, query);
    const int64_t begin = spanOffsets[span];
    const int64_t end = spanOffsets[span + 1];

    int64_t first = INT64_MAX;
    for (int64_t column = item.column; column < item.column + Width; ++column) {
      const int64_t key = rowStart + column;
      const bool sees = squares.sees[line + column] != 0 && isReal(query);
      const bool crosses = sees && isReal(key) && (key < begin || key >= end);
      first = crosses ? lesser(first, key) : first;
      if (!pairs.empty()) {
        const uint8_t seen = crosses ? PairMark::Crosses : PairMark::Sees;
        pairs[query * squares.side + column] = sees ? seen : 0;
      }
    }
    if (first != INT64_MAX) {
      atomically<Atomic::Min>(firstSeen[query], first);
    }
  }

  BATCHSCOPE_KERNEL bool isReal(int64_t slot) const {
    return (facts[slot] & intake::SlotFact::Real) != 0;
  }
};

struct FlagSeenLabels {
  intake::Squares squares;
  Span<const uint8_t> facts;
  int64_t shift;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    using intake::SlotFact;
    const bool predicts = slot.reaches(1) && (facts[slot.index] & SlotFact::Real) != 0 &&
                          (facts[slot.index + 1 - shift] & SlotFact::Live) != 0;
    flags[slot.index] =
        predicts && squares.sees[squares.lineOf(slot.segment, slot.place) + slot.place + 1] != 0
            ? 1
            : 0;
  }
};

/// Runs over the lines of the smaller squares.
struct HalveSquares {
  Span<const uint8_t> marks;
  int64_t side;
  Span<uint8_t> halved;

  BATCHSCOPE_KERNEL void operator()(RaggedItem block) const {
    const int64_t half = divideRoundingUp(side, 2);
    const int64_t square = block.segment / half;
    const int64_t top = 2 * (block.segment - square * half);
    const int64_t left = 2 * block.place;
    uint8_t result = 0;
    for (int64_t line = top; line < lesser(top + 2, side); ++line) {
      for (int64_t column = left; column < lesser(left + 2, side); ++column) {
        result |= marks[(square * side + line) * side + column];
      }
    }
    halved[block.index] = result;
  }
};

}  // namespace batchscope::packing
