#pragma once

#include <cstdint>

#include "kernels/packing/tokens.cuh"

namespace batchscope::packing {

struct PlacedPiece {
  int64_t firstToken;
  int64_t firstSlot;
  int64_t firstPosition;  ///< It counts from the first slot of the piece's sequence.
  /// It is the token in the slot after the piece, or noToken at the end of a sequence.
  int64_t nextToken;
  bool isText;
};

struct PlacePieces {
  static constexpr int weight = 32;

  PiecesView pieces;
  Span<const uint8_t> marks;
  Span<const int64_t> rowOffsets;
  Span<const int64_t> sequenceOffsets;
  Span<const int64_t> firstSlots;
  Span<const int64_t> lengths;
  Span<PlacedPiece> placed;

  BATCHSCOPE_KERNEL void operator()(int64_t piece) const {
    const int64_t token = pieces.firstTokens[piece];
    const int64_t row = lastAtMost(rowOffsets, token);
    const int64_t rowStart = pieces.startAt(rowOffsets[row]);
    const int64_t slot = firstSlots[row] + pieces.starts[piece] - rowStart;
    const int64_t end = pieces.starts[piece + 1];
    placed[piece] = {.firstToken = token,
                     .firstSlot = slot,
                     .firstPosition = slot - sequenceOffsets[row],
                     .nextToken = end < rowStart + lengths[row] ? pieces.tokenAt(end) : noToken,
                     .isText = (marks[token] & (TokenMark::Dropped | TokenMark::Placeholder)) == 0};
  }
};

/// Runs over the tokens of the pieces.
struct PlaceTokens {
  Span<const PlacedPiece> pieces;
  Span<int32_t> slotOfToken;

  BATCHSCOPE_KERNEL void operator()(RaggedRun tokens) const {
    const PlacedPiece piece = pieces[tokens.segment];
    tokens.forEach([&](int64_t place) {
      slotOfToken[tokens.start + place] =
          static_cast<int32_t>(piece.firstSlot + (piece.isText ? place : 0));
    });
  }
};

/// The tensors that have an element for each slot.
struct SlotColumns {
  Span<int32_t> tokens;
  Span<int64_t> ids;
  Span<int64_t> labels;
  Span<int64_t> positions;  ///< It is empty unless the layout is THD.
  Span<uint8_t> marks;
};

/// Runs over the slots of the pieces.
struct FillPieces {
  Span<const PlacedPiece> pieces;
  Span<const int64_t> tokenIds;
  Span<const int64_t> targets;
  Span<const uint8_t> tokenMarks;
  Layout layout;
  int64_t ignoreIndex;
  SlotColumns slots;

  BATCHSCOPE_KERNEL void operator()(RaggedRun run) const {
    const PlacedPiece piece = pieces[run.segment];
    if (piece.isText) {
      fillText(run, piece);
    } else {
      fillFrames(run, piece);
    }

    if (layout == Layout::Bshd) {
      // The label of column 0 has no column before it to be paired with.
      if (piece.firstPosition == 0 && run.holds(0)) {
        slots.marks[piece.firstSlot] &= static_cast<uint8_t>(~SlotMark::Trained);
      }
      return;
    }
    run.forEach([&](int64_t place) {
      slots.positions[piece.firstSlot + place] = piece.firstPosition + place;
    });
    if (const int64_t last = run.size - 1; run.holds(last)) {
      slots.labels[piece.firstSlot + last] = ignoreIndex;
      if (piece.nextToken != noToken) {
        label(piece.firstSlot + last, piece.nextToken);
      }
    }
  }

  BATCHSCOPE_KERNEL void fillText(RaggedRun run, const PlacedPiece& piece) const {
    run.forEach([&](int64_t place) {
      const int64_t slot = piece.firstSlot + place;
      const int64_t token = piece.firstToken + place;
      const uint8_t marks = tokenMarks[token];
      slots.tokens[slot] = static_cast<int32_t>(token);
      slots.ids[slot] = tokenIds[token];
      slots.marks[slot] = bitsIf((marks & TokenMark::Text) != 0, SlotMark::Text) |
                          bitsIf((marks & TokenMark::KeptPad) != 0, SlotMark::KeptPad) |
                          bitsIf((marks & TokenMark::AnyWarning) != 0, SlotMark::Warned);
    });
    const int64_t shift = layout == Layout::Thd ? 1 : 0;
    run.within(0, run.size - shift).forEach([&](int64_t place) {
      label(piece.firstSlot + place, piece.firstToken + place + shift);
    });
  }

  BATCHSCOPE_KERNEL void fillFrames(RaggedRun run, const PlacedPiece& piece) const {
    const int64_t id = tokenIds[piece.firstToken];
    run.forEach([&](int64_t place) {
      const int64_t slot = piece.firstSlot + place;
      slots.tokens[slot] = static_cast<int32_t>(piece.firstToken);
      slots.ids[slot] = id;
      slots.labels[slot] = ignoreIndex;
      slots.marks[slot] = SlotMark::Spliced;
    });
  }

  BATCHSCOPE_KERNEL void label(int64_t slot, int64_t token) const {
    const bool isTarget = (tokenMarks[token] & TokenMark::Target) != 0;
    // It chooses by a mask, since a branch would keep the loop from being vectorised.
    const int64_t mask = -static_cast<int64_t>(isTarget);
    slots.labels[slot] = (targets[token] & mask) | (ignoreIndex & ~mask);
    slots.marks[slot] |= bitsIf(isTarget, SlotMark::Trained);
  }
};

/// Runs over the padding of each sequence.
struct FillPadding {
  Span<const int64_t> sequenceOffsets;
  Span<const int64_t> firstSlots;
  Span<const int64_t> lengths;
  int64_t paddingId;
  int64_t ignoreIndex;
  SlotColumns slots;

  BATCHSCOPE_KERNEL void operator()(RaggedItem padding) const {
    const int64_t start = sequenceOffsets[padding.segment];
    const bool leads = start + padding.place < firstSlots[padding.segment];
    const int64_t slot = start + padding.place + (leads ? 0 : lengths[padding.segment]);
    slots.tokens[slot] = noToken;
    slots.ids[slot] = paddingId;
    slots.labels[slot] = ignoreIndex;
    slots.marks[slot] = SlotMark::Padding;
    if (!slots.positions.empty()) {
      slots.positions[slot] = slot - start;
    }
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
  Span<const int32_t> tokenOfSlot;  ///< It may be empty.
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
