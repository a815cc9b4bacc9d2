#pragma once

#include <cstdint>

#include "kernels/common/summaries.cuh"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

struct PlaceTokens {
  Span<const uint8_t> marks;
  Span<const int64_t> rowOffsets;
  Span<const int64_t> tokenStarts;
  Span<const int64_t> firstSlots;
  Span<int32_t> slotOfToken;
  Span<int32_t> tokenOfSlot;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    const int64_t slot = firstSlots[token.segment] + tokenStarts[token.index] -
                         tokenStarts[rowOffsets[token.segment]];
    slotOfToken[token.index] = static_cast<int32_t>(slot);
    if ((marks[token.index] & (TokenMark::Text | TokenMark::KeptPad)) != 0) {
      tokenOfSlot[slot] = static_cast<int32_t>(token.index);
    }
  }
};

struct PlaceFrames {
  Span<const int64_t> placeholders;
  Span<const int32_t> slotOfToken;
  Span<int32_t> tokenOfSlot;

  BATCHSCOPE_KERNEL void operator()(RaggedItem frame) const {
    const int64_t token = placeholders[frame.segment];
    tokenOfSlot[slotOfToken[token] + frame.place] = static_cast<int32_t>(token);
  }
};

struct FillSlots {
  Span<const int64_t> tokenIds;
  Span<const int64_t> targets;
  Span<const uint8_t> tokenMarks;
  Span<const int64_t> firstSlots;
  Span<const int64_t> lengths;
  Layout layout;
  int64_t paddingId;
  int64_t ignoreIndex;
  Span<int32_t> tokenOfSlot;  ///< completed here, on the slots that no token fills
  Span<int64_t> ids;
  Span<int64_t> labels;
  Span<int64_t> positions;  ///< THD only
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t first = firstSlots[slot.segment];
    const int64_t end = first + lengths[slot.segment];
    if (layout == Layout::Thd) {
      positions[slot.index] = slot.place;
    }
    if (slot.index < first || slot.index >= end) {
      tokenOfSlot[slot.index] = noToken;
      ids[slot.index] = paddingId;
      labels[slot.index] = ignoreIndex;
      marks[slot.index] = SlotMark::Padding;
      return;
    }

    const int64_t labelSlot = layout == Layout::Thd ? slot.index + 1 : slot.index;
    const int64_t label = labelSlot < end ? targetOf(tokenOfSlot[labelSlot]) : ignoreIndex;
    // In BSHD the label of column 0 has no column before it to be paired with.
    const bool trained = label != ignoreIndex && (layout == Layout::Thd || slot.place > 0);
    const int32_t token = tokenOfSlot[slot.index];
    ids[slot.index] = tokenIds[token];
    labels[slot.index] = label;
    marks[slot.index] = marksOf(tokenMarks[token], trained);
  }

  BATCHSCOPE_KERNEL int64_t targetOf(int32_t token) const {
    return (tokenMarks[token] & TokenMark::Target) != 0 ? targets[token] : ignoreIndex;
  }

  BATCHSCOPE_KERNEL static uint8_t marksOf(uint8_t token, bool trained) {
    uint8_t result = SlotMark::Text;
    if ((token & TokenMark::Placeholder) != 0) {
      result = SlotMark::Spliced;
    } else if ((token & TokenMark::KeptPad) != 0) {
      result = SlotMark::KeptPad;
    }
    if ((token & TokenMark::AnyWarning) != 0) {
      result |= SlotMark::Warned;
    }
    if (trained) {
      result |= SlotMark::Trained;
    }
    return result;
  }
};

/// Runs over one rank's share of the sequences: chunk `rank` of each, then its mirror image.
struct ListRankSlots {
  Span<const int64_t> sequenceOffsets;
  int64_t cp;
  int64_t rank;
  Span<int64_t> slots;
  Span<int32_t> narrowSlots;

  BATCHSCOPE_KERNEL void operator()(RaggedItem local) const {
    const int64_t start = sequenceOffsets[local.segment];
    const int64_t chunkLength = (sequenceOffsets[local.segment + 1] - start) / (2 * cp);
    const bool inFirstChunk = local.place < chunkLength;
    const int64_t chunk = inFirstChunk ? rank : 2 * cp - 1 - rank;
    const int64_t placeInChunk = inFirstChunk ? local.place : local.place - chunkLength;
    const int64_t slot = start + chunk * chunkLength + placeInChunk;
    slots[local.index] = slot;
    narrowSlots[local.index] = static_cast<int32_t>(slot);
  }
};

struct LocateVectors {
  Span<const int32_t> tokenOfSlot;
  Span<const int32_t> slotOfToken;
  Span<const uint8_t> slotMarks;
  Span<const int64_t> placeholders;
  Span<const int64_t> firstReplacementRows;
  Span<int64_t> vectorRows;

  BATCHSCOPE_KERNEL void operator()(int64_t slot) const {
    const int64_t token = tokenOfSlot[slot];
    if ((slotMarks[slot] & SlotMark::Spliced) == 0) {
      vectorRows[slot] = token;
      return;
    }
    const int64_t frame = slot - slotOfToken[token];
    const int64_t textRows = slotOfToken.size();
    vectorRows[slot] = textRows + firstReplacementRows[lastAtMost(placeholders, token)] + frame;
  }
};

struct GatherNorms {
  Span<const float> textNorms;
  Span<const float> replacementNorms;
  Span<const int64_t> vectorRows;
  Span<float> norms;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t slot) const {
    const int64_t row = vectorRows[slot];
    float norm = 0;
    if (row >= textNorms.size()) {
      norm = replacementNorms[row - textNorms.size()];
    } else if (row >= 0) {
      norm = textNorms[row];
    }
    norms[slot] = norm;
    if (!isFinite(norm)) {
      marks[slot] |= SlotMark::NonFinite;
    }
  }
};

struct MatchIds {
  Span<const int64_t> ids;
  Span<const int32_t> tokenOfSlot;  ///< or empty
  Span<const int64_t> pattern;
  Span<uint8_t> matches;

  BATCHSCOPE_KERNEL void operator()(int64_t slot) const {
    bool match = slot + pattern.size() <= ids.size();
    for (int64_t place = 0; match && place < pattern.size(); ++place) {
      match = ids[slot + place] == pattern[place];
    }
    // A spliced span, or a run of padding, repeats one id: that is one hit, not hundreds.
    if (match && pattern.size() == 1 && slot > 0 && !tokenOfSlot.empty()) {
      match = tokenOfSlot[slot] != tokenOfSlot[slot - 1];
    }
    matches[slot] = match ? 1 : 0;
  }
};

}  // namespace batchscope::packing
