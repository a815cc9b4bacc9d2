#pragma once

#include <cstdint>

#include "kernels/device/launch_runs.h"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

/// What the tensors say of a token, before its place in the row is looked at.
struct TokenFact {
  enum : uint8_t {
    Unmasked = 1,
    NoPad = 2,
    NoPlaceholder = 4,
    HasTarget = 8,

    All = Unmasked | NoPad | NoPlaceholder | HasTarget,
  };
};

/// Runs over the rows, which have fewer than 2^31 tokens.
struct MarkTokens {
  Span<const uint8_t> facts;
  Span<const int64_t> firstText;  ///< It is empty unless leading pad ids are dropped.

  /// It is empty whenever `firstText` is, and negative for a row of pad ids.
  Span<const int64_t> lastText;

  Span<uint8_t> marks;

  struct RowEnds {
    int64_t firstKept = 0;
    int64_t lastText = INT32_MAX;
    bool isAllPadding = false;
  };

  BATCHSCOPE_KERNEL void operator()(RaggedRun row) const {
    const RowEnds ends = endsOf(row);
    row.within(0, ends.firstKept).forEach([&](int64_t place) {
      marks[row.start + place] = TokenMark::Dropped;
    });
    row.within(ends.firstKept, row.size).forEach([&](int64_t place) {
      const bool trails = static_cast<int32_t>(place) > static_cast<int32_t>(ends.lastText);
      marks[row.start + place] = marksOf(facts[row.start + place], trails, ends.isAllPadding);
    });
  }

  BATCHSCOPE_KERNEL RowEnds endsOf(RaggedRun row) const {
    if (firstText.empty()) {
      return {};
    }
    // A row of nothing but pad ids keeps its last token.
    if (lastText[row.segment] < 0) {
      return {.firstKept = row.size - 1, .isAllPadding = true};
    }
    return {firstText[row.segment] - row.start, lastText[row.segment] - row.start};
  }

  BATCHSCOPE_KERNEL static uint8_t marksOf(uint8_t fact, bool trails, bool isAllPadding) {
    const bool hasTarget = (fact & TokenFact::HasTarget) != 0;
    const uint8_t asPad = TokenMark::KeptPad | bitsIf(hasTarget, TokenMark::PadTargetDropped) |
                          bitsIf(isAllPadding, TokenMark::AllPaddingRow) |
                          (bitsIf(trails) & bitsIf(!hasTarget, TokenMark::TrailingPadKept));
    const uint8_t asText = TokenMark::Text | bitsIf(hasTarget, TokenMark::Target);
    uint8_t result = (fact & TokenFact::NoPad) != 0 ? asText : asPad;
    result = (fact & TokenFact::NoPlaceholder) != 0 ? result : uint8_t{TokenMark::Placeholder};
    return (fact & TokenFact::Unmasked) != 0 ? result : uint8_t{TokenMark::Dropped};
  }
};

/// Runs over the rows.
struct FlagPieceEnds {
  Span<const uint8_t> marks;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    if (!token.reaches(1)) {
      flags[token.index] = 1;
      return;
    }
    const uint8_t own = marks[token.index];
    const uint8_t next = marks[token.index + 1];
    flags[token.index] = bitsIf(((own | next) & TokenMark::Placeholder) != 0, 1) |
                         bitsIf(((own ^ next) & TokenMark::Dropped) != 0, 1);
  }
};

/// Runs over the pieces and one more item. That item gets a width of 0, which a scan then turns
/// into the total.
struct MeasurePieces {
  Span<const int64_t> lastTokens;
  Span<const uint8_t> marks;
  Span<const int64_t> placeholders;
  Span<const int64_t> replacementOffsets;
  Span<int64_t> firstTokens;
  Span<int64_t> widths;

  BATCHSCOPE_KERNEL void operator()(int64_t piece) const {
    const int64_t first = piece == 0 ? 0 : lastTokens[piece - 1] + 1;
    firstTokens[piece] = first;
    if (piece == lastTokens.size() || marks[first] == TokenMark::Dropped) {
      widths[piece] = 0;
    } else if (marks[first] == TokenMark::Placeholder) {
      const int64_t which = lastAtMost(placeholders, first);
      widths[piece] = replacementOffsets[which + 1] - replacementOffsets[which];
    } else {
      widths[piece] = lastTokens[piece] + 1 - first;
    }
  }
};

/// What a kernel sees of the pieces.
struct PiecesView {
  Span<const int64_t> firstTokens;
  Span<const int64_t> starts;

  /// Returns how many slots are taken by all tokens before `token`, which must open a piece.
  BATCHSCOPE_KERNEL int64_t startAt(int64_t token) const {
    return starts[lastAtMost(firstTokens, token)];
  }

  /// Returns the token in the slot `start`, at which a piece must start.
  BATCHSCOPE_KERNEL int64_t tokenAt(int64_t start) const {
    return firstTokens[lastAtMost(starts, start)];
  }
};

struct MeasureSequences {
  static constexpr int weight = 32;

  Span<const int64_t> rowOffsets;
  PiecesView pieces;
  Span<const uint8_t> marks;
  Span<int64_t> lengths;
  Span<uint8_t> opensWithTarget;

  BATCHSCOPE_KERNEL void operator()(int64_t row) const {
    const int64_t start = pieces.startAt(rowOffsets[row]);
    const int64_t length = pieces.startAt(rowOffsets[row + 1]) - start;
    lengths[row] = length;
    opensWithTarget[row] =
        length > 0 && (marks[pieces.tokenAt(start)] & TokenMark::Target) != 0 ? 1 : 0;
  }
};

}  // namespace batchscope::packing
