#pragma once

// Making, storing and comparing the three ids of each token. Devices agree exactly.

#include <cstdint>

#include "kernels/device/launch.h"
#include "kernels/intake/starts.cuh"
#include "kernels/positions/layout.h"

namespace batchscope::positions {

Buffer<const Position> fillPositions(Device& device, const Segments& segments,
                                     Span<const SegmentLayout> layouts);

/// How a `position_ids` tensor holds the ids of rows of `width` slots.
struct StoredAxes {
  intake::AxisStrides strides;
  int64_t width = 0;

  BATCHSCOPE_KERNEL bool hasTextRow() const { return strides.axes == 4; }
};

/// A `position_ids` tensor that is to be made.
struct IdTensor {
  int64_t axes = 3;  ///< With 4, the first axis is a text row, which counts each sequence's tokens.
  int64_t slots = 0;
  bool hasAxesLast = false;
  int padValue = 0;  ///< It fills the slots that hold no token.
};

/// `Id` is int64_t or float. `slots` has the slot of each token.
template <class Id>
Buffer<const Id> storePositions(Device& device, const Segments& sequences, const Segments& segments,
                                Span<const SegmentLayout> layouts, Span<const int64_t> slots,
                                const IdTensor& tensor);

struct LoadedPositions {
  Buffer<const Position> positions;
  /// At these tokens, the text row is not the token's place in its sequence.
  Buffer<const int64_t> miscounted;
  bool textRowCopiesTime = false;
};

LoadedPositions loadPositions(Device& device, const Segments& sequences, Span<const double> ids,
                              Span<const int64_t> slots, const StoredAxes& stored);

struct Difference {
  enum : uint8_t {
    Differs = 1,
    /// It differs by another amount than the t of its sequence's first token does.
    BeyondOffset = 2,
    ActualIsSpatial = 4,  ///< Its three actual ids are not all the same.
    ExpectedIsSpatial = 8,
  };
};

/// Returns a Difference for each token. `isTolerant` allows a small error, as fractional ids need.
Buffer<const uint8_t> comparePositions(Device& device, const Segments& sequences,
                                       Span<const Position> actual, Span<const Position> expected,
                                       bool isTolerant);

/// What the step from the token before shows, whatever the grids are.
struct StepMark {
  enum : uint8_t {
    Jumps = 1,         ///< Text, or a segment's first token, does not go on from the token before.
    CountsAsText = 2,  ///< The token opens a vision segment whose second token is numbered as text.
    SpreadsOneId = 4,  ///< The token repeats the id before it, and its three positions differ.
  };
};

/// Returns a StepMark for each token. `classes` has the TokenClass of each token. Fractional
/// positions are compared with a tolerance.
Buffer<const uint8_t> markSteps(Device& device, const Segments& sequences,
                                Span<const Position> positions, Span<const int64_t> ids,
                                Span<const uint8_t> classes, bool isTolerant);

/// Returns one axis of each position. Axis 0 is t, 1 is h and 2 is w.
Buffer<const float> takeAxis(Device& device, Span<const Position> positions, int axis);

}  // namespace batchscope::positions
