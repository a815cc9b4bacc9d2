#pragma once

#include <cstdint>

#include "kernels/common/maybe_id.h"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/trtllm/marks.h"

namespace batchscope::trtllm {

struct FindFirstPads {
  Span<const int64_t> ids;
  int64_t padId;
  Span<int64_t> lengths;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    // Only the first pad id of a run uses the atomic, so that padding does not queue at one
    // address.
    if (ids[token.index] == padId && (token.place == 0 || ids[token.index - 1] != padId)) {
      atomically<Atomic::Min>(lengths[token.segment], token.place);
    }
  }
};

struct MarkPromptTokens {
  Span<const int64_t> ids;
  Span<const int64_t> lengths;
  int64_t padId;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    uint8_t mark = TokenMark::Prompt;
    if (token.place >= lengths[token.segment]) {
      mark = ids[token.index] == padId ? TokenMark::Tail : TokenMark::Tail | TokenMark::Stray;
    }
    marks[token.index] = mark;
  }
};

/// Results beside their prompts. Row `b * beam + k` is beam k of prompt b.
struct BeamRows {
  Span<const int64_t> ids;
  int64_t width;
  int64_t beam;
  int64_t steps;
  Span<const int64_t> promptIds;
  int64_t promptWidth;
  Span<const int64_t> promptLengths;
  int64_t padId;
  int64_t endId;

  /// Returns the step at which a token was generated, which is negative within the prompt.
  BATCHSCOPE_KERNEL int64_t stepOf(RaggedItem token) const {
    return token.place - promptLengths[token.segment / beam];
  }

  BATCHSCOPE_KERNEL bool differsFromPrompt(RaggedItem token) const {
    return ids[token.index] != promptIds[token.segment / beam * promptWidth + token.place];
  }

  BATCHSCOPE_KERNEL bool differsFromFirstBeam(RaggedItem token) const {
    return ids[token.index] != ids[token.index - token.segment % beam * width];
  }
};

struct MeasureBeams {
  BeamRows rows;
  Span<int64_t> generated;
  Span<int64_t> firstDifferences;
  Span<int64_t> wrongPrompts;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    const int64_t step = rows.stepOf(token);
    if (step < 0) {
      if (rows.differsFromPrompt(token)) {
        atomically<Atomic::Max>(wrongPrompts[token.segment], 1);
      }
      return;
    }
    // As in FindFirstPads, only the first token of a run uses the atomic.
    RaggedItem previous = token;
    --previous.index;
    --previous.place;

    if (rows.ids[token.index] == rows.endId &&
        (step == 0 || rows.ids[previous.index] != rows.endId)) {
      atomically<Atomic::Min>(generated[token.segment], step);
    }
    if (rows.differsFromFirstBeam(token) && (step == 0 || !rows.differsFromFirstBeam(previous))) {
      atomically<Atomic::Min>(firstDifferences[token.segment], step);
    }
  }
};

struct MarkBeamTokens {
  BeamRows rows;
  Span<const int64_t> generated;
  Span<const int64_t> wrongPrompts;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const { marks[token.index] = markOf(token); }

  BATCHSCOPE_KERNEL uint8_t markOf(RaggedItem token) const {
    const int64_t step = rows.stepOf(token);
    if (step < 0) {
      return rows.differsFromPrompt(token) ? TokenMark::Prompt | TokenMark::Differs
                                           : TokenMark::Prompt;
    }
    if (step < generated[token.segment]) {
      return TokenMark::Generated;
    }
    if (step == generated[token.segment] && step < rows.steps) {
      return TokenMark::End;
    }
    const int64_t id = rows.ids[token.index];
    const bool isStray = id != rows.padId && id != rows.endId && wrongPrompts[token.segment] == 0;
    return isStray ? TokenMark::Tail | TokenMark::Stray : TokenMark::Tail;
  }
};

struct FindPartings {
  Span<const int64_t> generated;
  int64_t steps;
  /// Each row's first difference from beam 0 is replaced by its parting.
  Span<int64_t> differences;

  BATCHSCOPE_KERNEL void operator()(int64_t row) const {
    // Beams that agree up to their end id have not parted, whatever fills their tails.
    if (differences[row] > generated[row] || differences[row] >= steps) {
      differences[row] = -1;
    }
  }
};

struct NumberColumns {
  Span<const int64_t> lengths;
  MaybeId onPadding;
  Span<int64_t> positions;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const bool isReplaced = onPadding.given && slot.place >= lengths[slot.segment];
    positions[slot.index] = isReplaced ? onPadding.value : slot.place;
  }
};

}  // namespace batchscope::trtllm
