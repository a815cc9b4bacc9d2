#pragma once

#include "kernels/device/intrinsics.cuh"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/starts.cuh"

namespace batchscope::intake {

/// What a value of an unnamed tensor shows of the tensor's role.
struct LikenessMark {
  enum : uint8_t {
    /// It is not negative, and does not repeat the value before it, as padding would.
    Voter = 1,
    EchoesOwn = 2,   ///< It is a voter, and equals the id in its slot.
    EchoesNext = 4,  ///< It is a voter, and equals the id in the next slot.
    CountsUp = 8,    ///< It is the value before it plus 1.
    NoFlag = 16,     ///< It is neither 0 nor 1.
  };
};

struct MarkLikeness {
  Span<const int64_t> values;
  Span<const int64_t> ids;  ///< They have at least as many rows as the values.
  int64_t idsWidth;
  int64_t firstColumn;  ///< The first value of a row stands under this column of the ids.
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t value = values[slot.index];
    const bool hasPrevious = slot.reaches(-1);
    const bool votes = value >= 0 && (!hasPrevious || values[slot.index - 1] != value);
    const int64_t column = firstColumn + slot.place;
    marks[slot.index] =
        bitsIf(votes, LikenessMark::Voter) |
        bitsIf(votes && equalsId(value, slot.segment, column), LikenessMark::EchoesOwn) |
        bitsIf(votes && equalsId(value, slot.segment, column + 1), LikenessMark::EchoesNext) |
        bitsIf(hasPrevious && followsBy(1, values[slot.index - 1], value), LikenessMark::CountsUp) |
        bitsIf(value != 0 && value != 1, LikenessMark::NoFlag);
  }

  BATCHSCOPE_KERNEL bool equalsId(int64_t value, int64_t row, int64_t column) const {
    return column >= 0 && column < idsWidth && ids[row * idsWidth + column] == value;
  }
};

}  // namespace batchscope::intake
