#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/positions/segments.h"

namespace batchscope::positions {

/// Runs over the real tokens.
struct FlagSequenceStarts {
  Span<const int64_t> slots;
  Span<const uint8_t> facts;
  Span<const int64_t> numbers;  ///< or empty
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t token) const {
    const int64_t slot = slots[token];
    const bool opens = (facts[slot] & intake::SlotFact::OpensSequence) != 0;
    // A sequence goes on behind padding if its number does.
    const bool resumes = (facts[slot] & intake::SlotFact::OpensLater) != 0 && !numbers.empty() &&
                         numbers[slot] == numbers[slots[token - 1]];
    flags[token] = opens && !resumes ? 1 : 0;
  }
};

struct CountVideoBrackets {
  Span<const int64_t> ids;
  SpecialIds special;
  Span<int64_t> changes;

  BATCHSCOPE_KERNEL void operator()(int64_t token) const {
    changes[token] =
        (special.opensVideo.is(ids[token]) ? 1 : 0) - (special.closesVideo.is(ids[token]) ? 1 : 0);
  }
};

/// Runs over the sequences.
struct ClassifyTokens {
  Span<const int64_t> ids;
  Span<const int64_t> openVideos;  ///< before each token; empty if the model has no such brackets
  SpecialIds special;
  Span<uint8_t> classes;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    const int64_t first = token.index - token.place;
    const int own = classOf(token.index, first);
    const bool opens = token.place == 0 ||
                       ((own ^ classOf(token.index - 1, first)) & TokenClass::Placeholder) != 0;
    classes[token.index] = static_cast<uint8_t>(opens ? own | TokenClass::OpensSegment : own);
  }

  BATCHSCOPE_KERNEL int classOf(int64_t token, int64_t first) const {
    const int64_t id = ids[token];
    if (special.image.is(id)) {
      const bool inVideo = !openVideos.empty() && openVideos[token] > openVideos[first];
      return inVideo ? TokenClass::Video : TokenClass::Image;
    }
    if (special.video.is(id)) {
      return TokenClass::Video;
    }
    if (special.start.is(id) || special.videoStart.is(id)) {
      return TokenClass::Start;
    }
    return special.end.is(id) || special.videoEnd.is(id) ? TokenClass::End : 0;
  }
};

/// Runs over the pieces of the expanded prompt.
struct CopyPieces {
  Span<const int64_t> ids;
  Span<const Piece> pieces;
  Span<int64_t> expanded;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    const Piece piece = pieces[token.segment];
    expanded[token.index] = piece.isCopied ? ids[piece.value + token.place] : piece.value;
  }
};

struct FlagWrongTypes {
  Span<const int64_t> types;
  Span<const uint8_t> classes;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t token) const {
    constexpr int64_t audio = 3;
    // The classes of images and videos are their types.
    const int64_t expected = classes[token] & TokenClass::Placeholder;
    flags[token] = types[token] == expected || (expected == 0 && types[token] == audio) ? 0 : 1;
  }
};

}  // namespace batchscope::positions
