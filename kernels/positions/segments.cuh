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
  Span<const int64_t> numbers;  ///< It may be empty.
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t token) const {
    const int64_t slot = slots[token];
    const bool opens = (facts[slot] & intake::SlotFact::OpensSequence) != 0;
    // A sequence goes on after padding if the tokens on both sides have the same number.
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

struct ClassifyIds {
  static constexpr bool gainsFromAvx512 = true;

  Span<const int64_t> ids;
  SpecialIds special;
  Span<uint8_t> classes;

  BATCHSCOPE_KERNEL void operator()(int64_t token) const {
    const int64_t id = ids[token];
    const auto is = [id](const MaybeId& wanted) -> uint8_t {
      return bitsIf(wanted.given) & bitsIf(id == wanted.value);
    };
    // If two special ids are equal, the class that is assigned last wins.
    uint8_t result = (is(special.end) | is(special.videoEnd)) & TokenClass::End;
    result =
        (is(special.start) | is(special.videoStart)) != 0 ? uint8_t{TokenClass::Start} : result;
    result = is(special.video) != 0 ? uint8_t{TokenClass::Video} : result;
    classes[token] = is(special.image) != 0 ? uint8_t{TokenClass::Image} : result;
  }
};

/// Runs over the sequences, of a model whose image id stands for video between brackets.
struct FindFramesOfVideos {
  Span<const int64_t> openVideos;  ///< It counts the videos that are open before each token.
  Span<uint8_t> classes;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    if (classes[token.index] == TokenClass::Image &&
        openVideos[token.index] > openVideos[token.index - token.place]) {
      classes[token.index] = TokenClass::Video;
    }
  }
};

/// Runs over the sequences.
struct MarkSegmentStarts {
  Span<const uint8_t> classes;
  Span<uint8_t> marked;

  BATCHSCOPE_KERNEL void operator()(RaggedItem token) const {
    const uint8_t own = classes[token.index];
    const bool opens =
        !token.reaches(-1) || ((own ^ classes[token.index - 1]) & TokenClass::Placeholder) != 0;
    marked[token.index] = own | bitsIf(opens, TokenClass::OpensSegment);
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
    // TokenClass::Image and TokenClass::Video have the values of those token types.
    const int64_t expected = classes[token] & TokenClass::Placeholder;
    flags[token] = types[token] == expected || (expected == 0 && types[token] == audio) ? 0 : 1;
  }
};

}  // namespace batchscope::positions
