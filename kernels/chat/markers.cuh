#pragma once

#include <cstdint>

#include "kernels/chat/markers.h"
#include "kernels/device/intrinsics.cuh"

namespace batchscope::chat {

struct MarkTokens {
  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  Span<const uint8_t> marksOfIds;  ///< Its last entry stands for all ids past the vocabulary.
  int64_t shift;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t slot) const {
    using intake::SlotFact;
    const auto last = static_cast<uint64_t>(marksOfIds.size() - 1);
    const uint8_t ofId =
        marksOfIds[static_cast<int64_t>(lesser(static_cast<uint64_t>(ids[slot]), last))];
    const uint8_t real = bitsIf((facts[slot] & SlotFact::Real) != 0);
    const uint8_t opens = bitsIf((facts[slot] & SlotFact::OpensSequence) != 0);
    const uint8_t live = bitsIf((facts[greater<int64_t>(slot - shift, 0)] & SlotFact::Live) != 0);
    const int ofToken = ofId | (opens & (TokenMark::MayOpenMarker | TokenMark::Detached)) |
                        (live & ~opens & TokenMark::Trained);
    marks[slot] =
        static_cast<uint8_t>((real & ofToken) | (~real & (TokenMark::Blank | TokenMark::Detached)));
  }
};

/// Reads the text of a batch byte by byte.
struct TextReader {
  /// A longer token is no part of any marker, so that a place in a token fits into a byte.
  static constexpr int64_t longestToken = 255;

  Span<const int64_t> ids;
  Span<const uint8_t> marks;
  Span<const int64_t> textOffsets;
  Span<const uint8_t> texts;
  int64_t columnCount;
  Span<const uint8_t> columns;
  Span<const uint16_t> steps;
  Span<const uint16_t> spellings;

  static TextReader of(const DecodedSlots& decoded) {
    return {decoded.ids,         decoded.marks,   decoded.textOffsets, decoded.texts,
            decoded.columnCount, decoded.columns, decoded.steps,       decoded.spellings};
  }

  struct Bytes {
    int64_t begin = 0;
    int64_t end = 0;

    BATCHSCOPE_KERNEL int64_t size() const { return end - begin; }
  };

  BATCHSCOPE_KERNEL bool has(int64_t slot, int mark) const { return (marks[slot] & mark) != 0; }

  BATCHSCOPE_KERNEL bool isPadding(int64_t slot) const {
    return has(slot, TokenMark::Detached) && !has(slot, TokenMark::MayOpenMarker);
  }

  /// Returns where a token's text lies in `texts`.
  BATCHSCOPE_KERNEL Bytes bytesOf(int64_t slot) const {
    const int64_t id = ids[slot];
    if (id < 0 || id >= textOffsets.size() - 1 || isPadding(slot)) {
      return {};
    }
    return {textOffsets[id], textOffsets[id + 1]};
  }

  BATCHSCOPE_KERNEL bool isBlank(int64_t begin, int64_t end) const {
    while (begin < end && isWhiteSpace(texts[begin])) {
      ++begin;
    }
    return begin >= end;
  }

  BATCHSCOPE_KERNEL static bool isWhiteSpace(int byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
  }

  /// Returns whether a match begins with an added token, and not with pieces of text.
  BATCHSCOPE_KERNEL bool isToken(int64_t slot, const Match& match) const {
    return match.firstByte == 0 && has(slot, TokenMark::Added);
  }

  /// Returns the longest spelling that begins at that byte of a token, or else `wanted` if that
  /// lies on the way to it.
  BATCHSCOPE_KERNEL Match matchAt(int64_t slot, int64_t firstByte, int wanted = 0) const {
    Match longest;
    int node = 0;
    for (int64_t token = slot; token - slot < longestToken; ++token) {
      const Bytes bytes = bytesOf(token);
      int64_t place = token == slot ? bytes.begin + firstByte : bytes.begin;
      // SentencePiece puts a space in front of the text that follows an added token.
      if (token > slot && place < bytes.end && texts[place] == ' ' &&
          has(token - 1, TokenMark::Added) && stepFrom(node, ' ') == 0) {
        ++place;
      }
      for (; place < bytes.end; ++place) {
        node = stepFrom(node, texts[place]);
        if (node == 0 || place - bytes.begin >= longestToken) {
          return longest;
        }
        if (spellings[node] != 0) {
          longest = {spellings[node], static_cast<uint8_t>(firstByte),
                     static_cast<uint8_t>(place + 1 - bytes.begin),
                     static_cast<uint8_t>(token + 1 - slot)};
          if (spellings[node] == wanted) {
            return longest;
          }
        }
      }
      if (bytes.size() == 0 || token + 1 == marks.size() || has(token + 1, TokenMark::Detached)) {
        break;
      }
    }
    return longest;
  }

  BATCHSCOPE_KERNEL int stepFrom(int node, int byte) const {
    return steps[node * columnCount + columns[byte]];
  }
};

/// Runs over the tokens in which a marker may begin.
struct MatchSpellings {
  static constexpr int weight = 32;

  TextReader text;
  Span<const int64_t> candidates;
  Span<Match> matches;
  Span<uint8_t> isCue;
  Span<uint8_t> sighted;  ///< Each spelling has a flag for a token, and one for pieces.

  BATCHSCOPE_KERNEL void operator()(int64_t candidate) const {
    const int64_t slot = candidates[candidate];
    const TextReader::Bytes bytes = text.bytesOf(slot);
    Match match;
    for (int64_t byte = 0;
         match.spelling == 0 && byte < lesser(bytes.size(), int64_t{TextReader::longestToken});
         ++byte) {
      if (text.stepFrom(0, text.texts[bytes.begin + byte]) != 0) {
        match = text.matchAt(slot, byte);
      }
    }
    matches[candidate] = match;
    isCue[candidate] =
        bitsIf(match.spelling != 0 ||
               text.has(slot, TokenMark::Detached | TokenMark::Eos | TokenMark::Bos));
    raiseFlag(sighted[2 * match.spelling + (text.isToken(slot, match) ? 0 : 1)]);
  }
};

struct GatherCues {
  Span<const int64_t> chosen;
  Span<const int64_t> candidates;
  Span<const Match> matches;
  Span<int64_t> cueSlots;
  Span<Match> cueMatches;

  BATCHSCOPE_KERNEL void operator()(int64_t cue) const {
    cueSlots[cue] = candidates[chosen[cue]];
    cueMatches[cue] = matches[chosen[cue]];
  }
};

}  // namespace batchscope::chat
