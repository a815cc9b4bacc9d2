#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

/// The first and the last column of each row that holds no pad id. Only tokens at the edge of a
/// run of text take part, which keeps the atomics rare.
struct FindTextBounds {
  Span<const int64_t> ids;
  Span<const int64_t> rowOffsets;
  int64_t padId;
  Span<int64_t> firstText;
  Span<int64_t> lastText;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    if (ids[token.index] == padId) {
      return;
    }
    if (token.place == 0 || ids[token.index - 1] == padId) {
      atomically<Atomic::Min>(firstText[token.segment], token.place);
    }
    if (token.index + 1 == rowOffsets[token.segment + 1] || ids[token.index + 1] == padId) {
      atomically<Atomic::Max>(lastText[token.segment], token.place);
    }
  }
};

struct MarkTokens {
  Span<const int64_t> ids;
  Span<const int64_t> targets;
  Span<const uint8_t> lossMask;  ///< or empty
  Span<const uint8_t> keepMask;  ///< or empty
  Span<const int64_t> rowOffsets;
  Span<const int64_t> firstText;  ///< empty unless leading pad ids are dropped
  Span<const int64_t> lastText;   ///< likewise; negative for a row of pad ids
  Span<const int64_t> placeholderIds;
  bool hasPadId;
  int64_t padId;
  int64_t ignoreIndex;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const { marks[token.index] = marksOf(token); }

  BATCHSCOPE_KERNEL uint8_t marksOf(RaggedItem token) const {
    if (isDropped(token)) {
      return TokenMark::Dropped;
    }
    const int64_t id = ids[token.index];
    for (int64_t which = 0; which < placeholderIds.size(); ++which) {
      if (id == placeholderIds[which]) {
        return TokenMark::Placeholder;
      }
    }
    const bool hasTarget =
        targets[token.index] != ignoreIndex && (lossMask.empty() || lossMask[token.index] != 0);
    if (hasPadId && id == padId) {
      return marksOfKeptPad(token, hasTarget);
    }
    return hasTarget ? TokenMark::Text | TokenMark::Target : TokenMark::Text;
  }

  BATCHSCOPE_KERNEL bool isDropped(RaggedItem token) const {
    if (!keepMask.empty()) {
      return keepMask[token.index] == 0;
    }
    // A row of nothing but pad ids keeps its last token.
    return !firstText.empty() && token.place < firstText[token.segment] &&
           token.index + 1 < rowOffsets[token.segment + 1];
  }

  BATCHSCOPE_KERNEL uint8_t marksOfKeptPad(RaggedItem token, bool hasTarget) const {
    uint8_t result = TokenMark::KeptPad;
    if (hasTarget) {
      result |= TokenMark::PadTargetDropped;
    }
    if (lastText.empty()) {
      return result;
    }
    if (lastText[token.segment] < 0) {
      result |= TokenMark::AllPaddingRow;
    } else if (!hasTarget && token.place > lastText[token.segment]) {
      result |= TokenMark::TrailingPadKept;
    }
    return result;
  }
};

/// Runs for one item past the tokens, whose 0 a scan turns into the total.
struct CountSlotsOfTokens {
  Span<const uint8_t> marks;
  Span<int64_t> widths;

  BATCHSCOPE_KERNEL void operator()(int64_t token) const {
    widths[token] = token < marks.size() && marks[token] != TokenMark::Dropped ? 1 : 0;
  }
};

struct WidenPlaceholders {
  Span<const int64_t> placeholders;
  Span<const int64_t> replacementOffsets;
  Span<int64_t> widths;

  BATCHSCOPE_KERNEL void operator()(int64_t which) const {
    widths[placeholders[which]] = replacementOffsets[which + 1] - replacementOffsets[which];
  }
};

struct MeasureSequences {
  static constexpr int weight = 32;

  Span<const int64_t> rowOffsets;
  Span<const int64_t> tokenStarts;
  Span<const uint8_t> marks;
  Span<int64_t> lengths;
  Span<uint8_t> opensWithTarget;

  BATCHSCOPE_KERNEL void operator()(int64_t row) const {
    const int64_t start = tokenStarts[rowOffsets[row]];
    const int64_t length = tokenStarts[rowOffsets[row + 1]] - start;
    lengths[row] = length;
    opensWithTarget[row] =
        length > 0 && (marks[lastAtMost(tokenStarts, start)] & TokenMark::Target) != 0 ? 1 : 0;
  }
};

}  // namespace batchscope::packing
