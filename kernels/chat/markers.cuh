#pragma once

#include <cstdint>

#include "kernels/chat/markers.h"
#include "kernels/device/launch_shapes.cuh"

namespace batchscope::chat {

/// Gives each slot the marks of its id. Many tokens end in the first letter of some marker, and the
/// first byte of the next token clears nearly all of them.
struct LookUpMarks {
  Span<const int64_t> ids;
  Span<const uint8_t> marksOfIds;
  Span<const Joint> joints;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t slot) const {
    const int64_t entry = entryOf(slot);
    uint8_t own = marksOfIds[entry];
    if ((own & TokenMark::MayOpenMarker) != 0 && slot + 1 < ids.size() &&
        (joints[entry].takes & joints[entryOf(slot + 1)].offers) == 0) {
      own ^= TokenMark::MayOpenMarker;
    }
    marks[slot] = own;
  }

  BATCHSCOPE_KERNEL int64_t entryOf(int64_t slot) const {
    return static_cast<int64_t>(
        lesser(static_cast<uint64_t>(ids[slot]), static_cast<uint64_t>(marksOfIds.size() - 1)));
  }
};

/// Runs over the rows, and adds what a token's place says to its marks.
struct MarkPlaces {
  Span<const uint8_t> facts;
  bool isShifted;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    using intake::SlotFact;
    const uint8_t own = facts[slot.index];
    const uint8_t before = slot.reaches(-1) ? facts[slot.index - 1] : 0;
    const uint8_t asking = (bitsIf(isShifted) & before) | (bitsIf(!isShifted) & own);
    const uint8_t opens = bitsIf((own & SlotFact::OpensSequence) != 0);
    const uint8_t mustLook =
        bitsIf((marks[slot.index] & (TokenMark::Eos | TokenMark::Bos)) != 0) | opens;
    const uint8_t real = bitsIf((own & SlotFact::Real) != 0);
    const int ofToken = marks[slot.index] | (mustLook & TokenMark::MayOpenMarker) |
                        (opens & TokenMark::Detached) |
                        (bitsIf((asking & SlotFact::Live) != 0) & ~opens & TokenMark::Trained);
    marks[slot.index] =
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
  Span<const Joint> joints;

  static TextReader of(const DecodedSlots& decoded) {
    return {decoded.ids,     decoded.marks, decoded.textOffsets, decoded.texts, decoded.columnCount,
            decoded.columns, decoded.steps, decoded.spellings,   decoded.joints};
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

  /// Returns the longest spelling that begins at that byte of a token, or else `wanted` if that
  /// lies on the way to it. The token must have text.
  BATCHSCOPE_KERNEL Match matchAt(int64_t slot, int64_t firstByte, int wanted = 0) const {
    Match longest;
    Bytes bytes = bytesOf(slot);
    // Most markers begin with a token of their own, whose way through the trie is known.
    int node = firstByte == 0 ? joints[ids[slot]].node : 0;
    int64_t place = node != 0 ? bytes.end : bytes.begin + firstByte;
    for (int64_t token = slot;;) {
      if (spellings[node] != 0) {
        longest = {spellings[node], static_cast<uint8_t>(firstByte),
                   static_cast<uint8_t>(place - bytes.begin),
                   static_cast<uint8_t>(token + 1 - slot)};
        if (longest.spelling == wanted) {
          break;
        }
      }
      if (place == bytes.end && !enterNextToken(token, bytes, place, node)) {
        break;
      }
      node = stepFrom(node, texts[place++]);
      if (node == 0 || place - bytes.begin > longestToken || token - slot >= longestToken) {
        break;
      }
    }
    return longest.spelling == 0 ? longest : withNeighbours(slot, longest);
  }

  /// Moves on to the next byte. Returns false where the text ends.
  BATCHSCOPE_KERNEL bool enterNextToken(int64_t& token, Bytes& bytes, int64_t& place,
                                        int node) const {
    while (place == bytes.end) {
      if (token + 1 == marks.size() || has(token + 1, TokenMark::Detached)) {
        return false;
      }
      bytes = bytesOf(++token);
      place = bytes.begin;
      if (place == bytes.end) {
        return false;
      }
      // SentencePiece puts a space in front of the text that follows an added token.
      if (texts[place] == ' ' && has(token - 1, TokenMark::Added) && stepFrom(node, ' ') == 0) {
        ++place;
      }
    }
    return true;
  }

  BATCHSCOPE_KERNEL Match withNeighbours(int64_t slot, Match match) const {
    const int64_t first = bytesOf(slot).begin;
    const Bytes last = bytesOf(slot + match.tokens - 1);
    match.isToken = match.firstByte == 0 && has(slot, TokenMark::Added);
    match.sharesFirst = !isBlank(first, first + match.firstByte);
    match.sharesLast = !isBlank(last.begin + match.endByte, last.end);
    return match;
  }

  BATCHSCOPE_KERNEL void prefetchAt(Span<const int64_t> slots, int64_t index) const {
    if (index < slots.size()) {
      prefetch(ids, slots[index]);
      prefetch(marks, slots[index]);
    }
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
    text.prefetchAt(candidates, candidate + 8);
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
    raiseFlag(sighted[2 * match.spelling + (match.isToken ? 0 : 1)]);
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
