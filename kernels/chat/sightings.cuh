#pragma once

// Reads the cues of a batch as the markers of one family.

#include <cstdint>

#include "kernels/chat/grammar.h"
#include "kernels/chat/markers.cuh"

namespace batchscope::chat {

/// A cue as one family reads it. Without a marker, it takes no slots.
struct Sighting {
  int64_t begin = 0;
  int64_t end = 0;
  int firstByte = 0;
  int endByte = 0;
  Meaning meaning{};
  bool isToken = false;
  bool sharesFirst = false;  ///< Its first token has other text in front of it.
  bool sharesLast = false;

  BATCHSCOPE_KERNEL bool does(int acts) const { return (meaning.acts & acts) != 0; }

  BATCHSCOPE_KERNEL bool isKnownHeader() const {
    return does(Act::Header) && meaning.role != Role::Other;
  }

  BATCHSCOPE_KERNEL bool beginsWithin(const Sighting& other) const {
    return end <= other.end || begin < other.end - 1 ||
           (begin == other.end - 1 && firstByte < other.endByte);
  }
};

struct SightingReader {
  TextReader text;
  Span<const int64_t> cueSlots;
  Span<const Match> matches;
  Span<const Meaning> meanings;

  BATCHSCOPE_KERNEL Sighting at(int64_t cue) const {
    text.prefetchAt(cueSlots, cue + 4);
    const int64_t slot = cueSlots[cue];
    Match match = matches[cue];
    Sighting seen{slot, slot, match.firstByte, 0, meanings[match.spelling]};
    seen.isToken = match.isToken;
    if (seen.does(Act::NeedsLine) && byteBefore(slot, match.firstByte) != '\n') {
      seen.meaning = {};
    }
    if (seen.meaning.acts != 0 && seen.meaning.spelling != match.spelling) {
      match = text.matchAt(slot, match.firstByte, seen.meaning.spelling);
    }
    if (seen.meaning.acts == 0 && text.has(slot, TokenMark::Eos | TokenMark::Bos)) {
      seen = {slot, slot + 1, 0, static_cast<int>(text.bytesOf(slot).size())};
      seen.isToken = true;
    } else if (match.spelling != 0) {
      seen.end = slot + match.tokens;
      seen.endByte = match.endByte;
      seen.sharesFirst = match.sharesFirst;
      seen.sharesLast = match.sharesLast;
    }
    seen.meaning.acts |= static_cast<uint16_t>((text.has(slot, TokenMark::Eos) ? Act::Eos : 0) |
                                               (text.has(slot, TokenMark::Bos) ? Act::Bos : 0));
    return seen;
  }

  /// Returns the byte before a place, passing over one space. It is a line end at the start of a
  /// sequence, and after an added token.
  BATCHSCOPE_KERNEL int byteBefore(int64_t slot, int64_t byte) const {
    for (int step = 0; step < 2; ++step) {
      if (byte == 0) {
        if (text.has(slot, TokenMark::Detached) || text.has(slot - 1, TokenMark::Added)) {
          return '\n';
        }
        byte = text.bytesOf(--slot).size();
      }
      const int found = byte == 0 ? '\n' : text.texts[text.bytesOf(slot).begin + --byte];
      if (found != ' ') {
        return found;
      }
    }
    return ' ';
  }

  /// Returns whether the slots have a token without any of these marks.
  BATCHSCOPE_KERNEL bool hasOtherThan(int marks, int64_t begin, int64_t end) const {
    while (begin < end && text.has(begin, marks)) {
      ++begin;
    }
    return begin < end;
  }

  /// Returns whether a marker may begin at the first of these tokens that is no white space.
  BATCHSCOPE_KERNEL bool opensLikeMarker(int64_t begin, int64_t end) const {
    while (begin < end && text.has(begin, TokenMark::Blank)) {
      ++begin;
    }
    return begin < end && text.has(begin, TokenMark::MayOpenMarker);
  }

  BATCHSCOPE_KERNEL bool hasTextBetween(const Sighting& first, const Sighting& second) const {
    return first.end <= second.begin && (first.sharesLast || second.sharesFirst ||
                                         hasOtherThan(TokenMark::Blank, first.end, second.begin));
  }

  /// Returns the bytes between two markers.
  BATCHSCOPE_KERNEL Gap gapBetween(const Sighting& first, const Sighting& second,
                                   bool dropsSpaces) const {
    Gap gap;
    for (int64_t slot = first.end - 1; slot <= second.begin && gap.bytes != Gap::tooLong; ++slot) {
      const TextReader::Bytes bytes = text.bytesOf(slot);
      const int64_t end = slot == second.begin ? bytes.begin + second.firstByte : bytes.end;
      for (int64_t place = bytes.begin + (slot < first.end ? first.endByte : 0); place < end;
           ++place) {
        if (!dropsSpaces || text.texts[place] != ' ') {
          gap.append(text.texts[place]);
        }
      }
    }
    return gap;
  }
};

}  // namespace batchscope::chat
