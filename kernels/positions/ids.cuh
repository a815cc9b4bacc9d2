#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/device/launch_runs.h"
#include "kernels/positions/ids.h"

namespace batchscope::positions {

/// Runs over the segments.
struct FillPositions {
  static constexpr int weight = 4;

  Span<const SegmentLayout> layouts;
  Span<Position> positions;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    positions[token.index] = layouts[token.segment].positionOf(token.place);
  }
};

/// Returns the index of a slot's id on the first stored axis.
BATCHSCOPE_KERNEL int64_t firstIdOf(const StoredAxes& stored, int64_t slot) {
  const int64_t row = slot / stored.width;
  return row * stored.strides.row + (slot - row * stored.width) * stored.strides.column;
}

/// Runs over the sequences.
template <class Id>
struct StoreTextRow {
  Span<const int64_t> slots;
  int64_t slotStride;
  Span<Id> ids;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    ids[slots[token.index] * slotStride] = static_cast<Id>(token.place);
  }
};

/// Runs over the segments.
template <class Id>
struct StorePositions {
  static constexpr bool gainsFromAvx512 = true;
  static constexpr int weight = 4;

  Span<const SegmentLayout> layouts;
  Span<const int64_t> slots;
  int64_t firstId;
  int64_t slotStride;
  int64_t axisStride;
  Span<Id> ids;

  BATCHSCOPE_KERNEL void operator()(RaggedRun run) const {
    const int64_t firstSlot = slots[run.start + run.begin];
    // Tokens mostly lie side by side. Their ids are then stored in whole vectors.
    if (slotStride == 1 && slots[run.start + run.end - 1] - firstSlot == run.end - 1 - run.begin) {
      storeRun(run,
               [first = firstId + firstSlot - run.begin](int64_t token) { return first + token; });
    } else {
      storeRun(run, [&](int64_t token) { return firstId + slots[run.start + token] * slotStride; });
    }
  }

  /// `placeOf(token)` is the index of a token's first id.
  template <class PlaceOf>
  BATCHSCOPE_KERNEL void storeRun(RaggedRun run, const PlaceOf& placeOf) const {
    const SegmentLayout layout = layouts[run.segment];
    if (layout.numbering == Numbering::Text) {
      run.forEach([&](int64_t token) {
        const Id id = idOf(layout.start + static_cast<double>(token));
        store(placeOf(token), id, id, id);
      });
    } else if (layout.numbering == Numbering::ConstantText) {
      const Id id = idOf(layout.start);
      run.forEach([&](int64_t token) { store(placeOf(token), id, id, id); });
    } else {
      storeLines(run, layout, placeOf);
    }
  }

  /// Along a line of an image, only w changes.
  template <class PlaceOf>
  BATCHSCOPE_KERNEL void storeLines(RaggedRun run, const SegmentLayout& layout,
                                    const PlaceOf& placeOf) const {
    const int64_t width = layout.width;
    for (int64_t line = quotientOf(run.begin, width) * width; line < run.end; line += width) {
      const Position first = layout.positionOf(line);
      const Id t = idOf(first.t);
      const Id h = idOf(first.h);
      run.within(line, line + width).forEach([&](int64_t token) {
        store(placeOf(token), t, h, idOf(first.w + static_cast<double>(token - line)));
      });
    }
  }

  BATCHSCOPE_KERNEL void store(int64_t first, Id t, Id h, Id w) const {
    ids[first] = t;
    ids[first + axisStride] = h;
    ids[first + 2 * axisStride] = w;
  }

  /// A model with whole ids has only whole positions, and none below 0.
  BATCHSCOPE_KERNEL static Id idOf(double position) {
    constexpr double largest = 0x1p62;
    return static_cast<Id>(std::is_same_v<Id, float> || position < largest ? position : largest);
  }
};

struct TextRowMark {
  enum : uint8_t { Miscounts = 1, DiffersFromTime = 2 };
};

/// Runs over the sequences.
struct LoadPositions {
  Span<const double> ids;
  Span<const int64_t> slots;
  StoredAxes stored;
  Span<Position> positions;
  Span<uint8_t> textRowMarks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    const int64_t first = firstIdOf(stored, slots[token.index]);
    const int64_t stride = stored.strides.axis;
    const int64_t time = stored.hasTextRow() ? first + stride : first;
    positions[token.index] = {ids[time], ids[time + stride], ids[time + 2 * stride]};
    const bool miscounts = stored.hasTextRow() && ids[first] != static_cast<double>(token.place);
    textRowMarks[token.index] = bitsIf(miscounts, TextRowMark::Miscounts) |
                                bitsIf(ids[first] != ids[time], TextRowMark::DiffersFromTime);
  }
};

BATCHSCOPE_KERNEL bool positionsAgree(double value, double wanted, bool isTolerant) {
  return value == wanted || (isTolerant && fabs(value - wanted) <= 0.001 + 1e-5 * fabs(wanted));
}

/// Runs over the sequences.
struct ComparePositions {
  Span<const Position> actual;
  Span<const Position> expected;
  bool isTolerant;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    const Position own = actual[token.index];
    const Position other = expected[token.index];
    const int64_t first = token.index - token.place;
    const double offset = actual[first].t - expected[first].t;
    int result = 0;
    for (int axis = 0; axis < 3; ++axis) {
      result |= positionsAgree(own.on(axis), other.on(axis), isTolerant) ? 0 : Difference::Differs;
      result |= positionsAgree(own.on(axis) - offset, other.on(axis), isTolerant)
                    ? 0
                    : Difference::BeyondOffset;
    }
    result |= own.t == own.h && own.h == own.w ? 0 : Difference::ActualIsSpatial;
    result |= other.t == other.h && other.h == other.w ? 0 : Difference::ExpectedIsSpatial;
    marks[token.index] = static_cast<uint8_t>(result);
  }
};

/// Runs over the sequences.
struct MarkSteps {
  Span<const Position> positions;
  Span<const int64_t> ids;
  Span<const uint8_t> classes;
  bool isTolerant;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    const int64_t index = token.index;
    const Position own = positions[index];
    const bool isVision = (classes[index] & TokenClass::Placeholder) != 0;
    const bool opens = (classes[index] & TokenClass::OpensSegment) != 0;
    const bool isFlat = isAllAt(own, own.t);

    const bool goesOn = token.reaches(-1) ? follows(own, positions[index - 1]) : isFlat;
    // In an image or a video, no step raises all three positions.
    const bool countsAsText = isVision && opens && token.reaches(1) &&
                              (classes[index + 1] & TokenClass::OpensSegment) == 0 &&
                              isAllAt(positions[index + 1], own.t + 1);
    const bool repeatsId = token.reaches(-1) && ids[index] == ids[index - 1];
    marks[index] = bitsIf((opens || !isVision) && !goesOn, StepMark::Jumps) |
                   bitsIf(countsAsText, StepMark::CountsAsText) |
                   bitsIf(repeatsId && !isFlat, StepMark::SpreadsOneId);
  }

  /// A segment's last token has its largest positions. Some variants go on past its time as well,
  /// and others only past its height and width.
  BATCHSCOPE_KERNEL bool follows(const Position& own, const Position& before) const {
    return isAllAt(own, largestPositionIn(before) + 1) ||
           isAllAt(own, fmax(before.h, before.w) + 1);
  }

  BATCHSCOPE_KERNEL bool isAllAt(const Position& position, double wanted) const {
    return positionsAgree(position.t, wanted, isTolerant) &&
           positionsAgree(position.h, wanted, isTolerant) &&
           positionsAgree(position.w, wanted, isTolerant);
  }
};

struct TakeAxis {
  Span<const Position> positions;
  int axis;
  Span<float> values;

  BATCHSCOPE_KERNEL void operator()(int64_t token) const {
    values[token] = static_cast<float>(positions[token].on(axis));
  }
};

}  // namespace batchscope::positions
