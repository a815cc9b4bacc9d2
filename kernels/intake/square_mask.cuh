#pragma once

#include <cstdint>

#include "kernels/common/elements.cuh"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/intake/square_mask.h"

namespace batchscope::intake {

/// What tells the conventions of square masks apart.
struct EntryMark {
  enum : uint8_t {
    NonZero = 1,
    AboveCutoff = 2,
    Negative = 4,
    ZeroOnDiagonal = 8,
    NonZeroOnDiagonal = 16,
    ZeroAboveDiagonal = 32,
  };
};

struct MarkEntries {
  using Lane = uint8_t;

  ElementView entries;
  SquareWindow window;
  Span<uint8_t> marks;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    const int64_t query = item.row % window.side;
    entries.withReader([&](const auto& read) {
      for (int64_t key = item.column; key < item.column + Width; ++key) {
        const auto value = static_cast<float>(read(item.row * window.keys + window.firstKey + key));
        marks[item.row * window.side + key] = marksOf(value, query, key);
      }
    });
  }

  BATCHSCOPE_KERNEL static uint8_t marksOf(float value, int64_t query, int64_t key) {
    constexpr float cutoff = -1000;
    int result =
        (value > cutoff ? EntryMark::AboveCutoff : 0) | (value < 0 ? EntryMark::Negative : 0);
    if (value != 0) {
      result |= EntryMark::NonZero | (key == query ? EntryMark::NonZeroOnDiagonal : 0);
    } else if (key >= query) {
      result |= key == query ? EntryMark::ZeroOnDiagonal : EntryMark::ZeroAboveDiagonal;
    }
    return static_cast<uint8_t>(result);
  }
};

/// Turns the marks into 1 where a slot sees another, else 0.
struct ResolveEntries {
  uint8_t bit;
  bool seesIfSet;
  Span<const uint8_t> otherHeads;  ///< It is empty for the first head.
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t entry) const {
    const bool sees = ((marks[entry] & bit) != 0) == seesIfSet;
    marks[entry] = sees || (!otherHeads.empty() && otherHeads[entry] != 0) ? 1 : 0;
  }
};

/// Squares of flags: one for each row of the batch, or one for all rows.
struct Squares {
  Span<const uint8_t> sees;
  int64_t side;

  /// Returns where the entries of a query begin.
  BATCHSCOPE_KERNEL int64_t lineOf(int64_t row, int64_t query) const {
    return ((sees.size() > side * side ? row * side : 0) + query) * side;
  }
};

struct MarkSquareStarts {
  static constexpr int weight = 16;

  Squares squares;
  Span<const int64_t> mask;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    if (slot.place == 0) {
      marks[slot.index] = StartMark::Starts;
    } else {
      marks[slot.index] = restartsAt(slot) ? StartMark::Starts | StartMark::Resets : 0;
    }
  }

  BATCHSCOPE_KERNEL bool restartsAt(RaggedItem slot) const {
    if (mask[slot.index] == 0) {
      return false;
    }
    const int64_t own = squares.lineOf(slot.segment, slot.place);
    bool followsText = false;
    for (int64_t key = slot.place - 1; key >= 0; --key) {
      if (mask[slot.index - slot.place + key] == 0) {
        continue;
      }
      const bool isSeen =
          !followsText && squares.sees[squares.lineOf(slot.segment, key) + slot.place] != 0;
      if (isSeen || squares.sees[own + key] != 0) {
        return false;
      }
      followsText = true;
    }
    return followsText;
  }
};

struct FlagAttending {
  static constexpr int weight = 16;

  Squares squares;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t own = squares.lineOf(slot.segment, slot.place);
    const int64_t last = squares.lineOf(slot.segment, squares.side - 1);
    const bool seesItself = squares.sees[own + slot.place] != 0;
    // transformers lets a padding slot see every key, so that its softmax is finite.
    const bool opened = squares.sees[last + slot.place] == 0 && seesAll(own);
    flags[slot.index] = seesItself && !opened ? 1 : 0;
  }

  /// Returns whether a query sees every key. It looks from the last key on, where a causal mask
  /// ends the search at once.
  BATCHSCOPE_KERNEL bool seesAll(int64_t line) const {
    int64_t key = squares.side - 1;
    while (key >= 0 && squares.sees[line + key] != 0) {
      --key;
    }
    return key < 0;
  }
};

}  // namespace batchscope::intake
