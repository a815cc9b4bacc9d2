#pragma once

// Finds the markers of all families in the decoded bytes of a batch. Devices agree exactly.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/chat/marks.h"
#include "kernels/common/text_search.h"
#include "kernels/intake/slot_facts.h"

namespace batchscope::chat {

/// No marker is longer than this many bytes.
inline constexpr int64_t longestMarker = 100;

/// How a token may join the next one within a marker. Each byte value has one of 32 bits, which it
/// shares with other values. A marker can begin in a token only if its `takes` and the next token's
/// `offers` have a bit in common.
struct Joint {
  /// It has the bits of the bytes with which a marker that begins in the token can go on. It has
  /// all bits if a whole marker lies in the token.
  uint32_t takes = 0;
  uint32_t offers = 0;  ///< This is the bit of the token's first byte.
  /// This is the node of the trie that the whole token leads to. It is 0 if the token leaves the
  /// trie, or passes the end of a spelling before its own end.
  uint16_t node = 0;
};

/// A trie of the markers' texts. A *spelling* is the number of such a text, counted from 1.
struct Trie {
  /// The texts must differ, and none may be empty or longer than `longestMarker`.
  explicit Trie(const std::vector<std::string>& texts = {});

  /// Returns the Joint of a token with that text. Its `takes` is 0 if no marker can begin within
  /// the token.
  Joint jointOf(std::string_view text) const;

  int64_t spellingCount = 0;
  int64_t columnCount = 1;
  HostArray<uint8_t> columns;     ///< Each byte has a column. Those of no marker share column 0.
  HostArray<uint16_t> steps;      ///< Each node has the next node for each column, or 0.
  HostArray<uint16_t> spellings;  ///< Each node has the spelling that ends there, or 0.
};

/// Where a spelling lies, seen from the token in which it begins.
struct Match {
  uint16_t spelling = 0;
  uint8_t firstByte = 0;
  uint8_t endByte = 0;  ///< It takes so many bytes of its last token.
  uint8_t tokens = 0;
  bool isToken = false;      ///< It begins with an added token, and not with pieces of text.
  bool sharesFirst = false;  ///< Its first token has other text in front of it.
  bool sharesLast = false;
};

/// A batch with the texts of its tokens, on a device.
struct DecodedSlots {
  Buffer<const int64_t> ids;
  Buffer<const uint8_t> marks;  ///< Each slot has a TokenMark.
  Buffer<const int64_t> textOffsets;
  Buffer<const uint8_t> texts;
  int64_t columnCount = 1;
  Buffer<const uint8_t> columns;
  Buffer<const uint16_t> steps;
  Buffer<const uint16_t> spellings;
  Buffer<const Joint> joints;
};

/// How a spelling was seen in a batch.
struct Sighted {
  bool asToken = false;
  bool inPieces = false;

  bool any() const { return asToken || inPieces; }
};

/// The *cues* of a batch, which are the slots where a marker of any family begins, each EOS and
/// BOS, and the first slot of each sequence.
struct FoundMarkers {
  DecodedSlots decoded;
  Buffer<const int64_t> cueSlots;  ///< They are in rising order.
  Buffer<const Match> matches;     ///< Each cue has its longest match.
  std::vector<Sighted> sighted;    ///< It is indexed by spelling, and counts longest matches only.
};

/// What the matcher knows of a vocabulary.
struct Alphabet {
  TokenTexts texts;
  // Each of these has an entry for each id, and a last one that stands for all other ids.
  HostArray<uint8_t> marks;  ///< They are TokenMark.
  HostArray<Joint> joints;
  Trie trie;
};

/// Finds the markers in three steps, with one wait for the device before each later one.
class MarkerSearch {
 public:
  struct Matched {
    Buffer<const int64_t> slots;
    Buffer<const Match> matches;
    MarkedList<uint8_t> cues;
    Fetch<uint8_t> sighted;
  };

  /// The label at slot t asks for the token at t + `shift`.
  MarkerSearch(Device& device, const Alphabet& alphabet, const Segments& rows,
               const Buffer<const int64_t>& ids, Span<const uint8_t> facts, int64_t shift);

  /// Holds the trie against the tokens in which a marker may begin, unless it has done so.
  const Matched& match(Device& device);

  FoundMarkers finish(Device& device);

 private:
  DecodedSlots decoded_;
  int64_t spellingCount_;
  MarkedList<uint8_t> candidates_;
  std::optional<Matched> matched_;
};

}  // namespace batchscope::chat
