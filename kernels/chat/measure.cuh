#pragma once

// Measures each turn: where its text begins and stops, and how much of it is trained.

#include <cstdint>

#include "kernels/chat/turns.h"
#include "kernels/device/launch_shapes.cuh"

namespace batchscope::chat {

/// Runs over the turns.
struct MeasureTurns {
  static constexpr int weight = 128;

  Span<const uint8_t> marks;
  Span<const Cue> cues;
  Span<const uint8_t> cueMarks;
  Span<const int64_t> openingCues;
  Span<const int64_t> turnCount;  ///< `openingCues` and `turns` may have room for more.
  Span<Turn> turns;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    if (index >= turnCount[0]) {
      return;
    }
    const int64_t first = openingCues[index];
    const bool hasHeader = (cueMarks[first] & Cue::OpensTurn) != 0;
    Turn turn;
    turn.begin = hasHeader ? cues[first].begin : cues[first].end;
    turn.end = turn.begin;
    turn.headerEnd = turn.begin;
    turn.role = cues[first].after.role;
    turn.cueMarks = cueMarks[first];

    for (int64_t at = first; at < cues.size(); ++at) {
      if ((cueMarks[at] & Cue::Counts) == 0) {
        continue;
      }
      const Cue cue = cues[at];
      if (at > first && ((cueMarks[at] & Cue::OpensTurn) != 0 || cue.own.role == Role::None)) {
        break;
      }
      if (at > first || hasHeader) {
        takeMarker(turn, cue, (cueMarks[at] & Cue::SharesLast) != 0);
      }
      if (at > first && ((cueMarks[at] & Cue::LeadsToTurn) != 0 || cue.after.role == Role::None)) {
        break;
      }
      takeStretch(turn, cue.end, cue.next, cue.after.part, TokenMark::NoText);
      if (cue.next == marks.size() || (marks[cue.next] & TokenMark::Detached) != 0) {
        break;
      }
    }
    turns[index] = turn;
  }

  BATCHSCOPE_KERNEL void takeMarker(Turn& turn, const Cue& cue, bool sharesLast) const {
    if (cue.own.part == Part::Stop) {
      turn.stop = sharesLast && cue.end - cue.begin > 1 ? cue.end - 2 : cue.end - 1;
      if (turn.role == Role::Assistant) {
        ++turn.tokens;
        turn.trained += (marks[turn.stop] & TokenMark::Trained) != 0 ? 1 : 0;
      }
    }
    // The tags around thinking need not be trained, since they may be part of a generation prompt.
    // The tags of a tool call count as text.
    const Part part = cue.own.part == Part::Thinking ? Part::Between : cue.own.part;
    takeStretch(turn, cue.begin, cue.end, part,
                part == Part::Call ? TokenMark::Blank : TokenMark::NoText);
  }

  /// Tokens with any of the marks `free` are never the first text of a turn.
  BATCHSCOPE_KERNEL void takeStretch(Turn& turn, int32_t begin, int32_t end, Part part,
                                     int free) const {
    turn.end = end;
    if (part == Part::Header) {
      turn.headerEnd = end;
    }
    if (part == Part::Header || part == Part::Between || part == Part::Stop) {
      return;
    }
    while (begin < end && turn.lastText == Turn::none && (marks[begin] & TokenMark::Blank) != 0) {
      ++begin;
    }
    int32_t last = end - 1;
    while (last >= begin && (marks[last] & TokenMark::Blank) != 0) {
      --last;
    }
    const Counts counts = countIn(begin, end);
    turn.tokens += counts.tokens;
    turn.trained += counts.trained;
    turn.words += counts.words;
    turn.trainedWords += counts.trainedWords;
    if (last < begin) {
      return;
    }
    turn.lastText = last;
    if (part != Part::Thinking && !turn.hasBody && !turn.trainsText) {
      turn.firstText = Turn::none;
      turn.lost = 0;
    }
    turn.hasBody = turn.hasBody || part != Part::Thinking;
    if (!turn.trainsText) {
      seekTrainedText(turn, begin, end, free, counts);
    }
  }

  struct Counts {
    int32_t tokens = 0;
    int32_t trained = 0;
    int32_t words = 0;
    int32_t trainedWords = 0;
  };

  /// Counts a 64-bit word of marks at a time, with each mark as a lane of the word.
  BATCHSCOPE_KERNEL Counts countIn(int64_t begin, int64_t end) const {
    constexpr int lanes = sizeof(uint64_t);
    Counts counts{static_cast<int32_t>(end - begin), 0, static_cast<int32_t>(end - begin), 0};
    for (; begin + lanes <= end; begin += lanes) {
      addWord(counts, bitCast<uint64_t>(loadLanes<lanes>(marks, begin, false)));
    }
    uint64_t rest = 0;
    for (; begin < end; ++begin) {
      rest = rest << 8U | marks[begin];
    }
    addWord(counts, rest);
    return counts;
  }

  BATCHSCOPE_KERNEL static void addWord(Counts& counts, uint64_t word) {
    constexpr uint64_t everyLane = UINT64_MAX / UINT8_MAX;
    const uint64_t detached = word / TokenMark::Detached & everyLane;
    const uint64_t trained = word / TokenMark::Trained & everyLane;
    const uint64_t noText =
        ((word / TokenMark::Blank | word / TokenMark::Added) & everyLane) | detached;
    // The product's top lane is the sum of all lanes.
    const auto sumOf = [](uint64_t flags) {
      return static_cast<int32_t>(flags * everyLane >> 56U);
    };
    counts.tokens -= sumOf(detached);
    counts.trained += sumOf(trained);
    counts.words -= sumOf(noText);
    counts.trainedWords += sumOf(trained & ~noText);
  }

  BATCHSCOPE_KERNEL void seekTrainedText(Turn& turn, int32_t begin, int32_t end, int free,
                                         const Counts& counts) const {
    for (int32_t slot = begin; slot < end && !turn.trainsText; ++slot) {
      const bool isText = (marks[slot] & free) == 0;
      turn.trainsText =
          (marks[slot] & (TokenMark::Trained | TokenMark::Blank)) == TokenMark::Trained;
      if (turn.firstText == Turn::none && (isText || turn.trainsText)) {
        turn.firstText = slot;
      }
      if (isText && counts.trained == 0) {
        turn.lost += greater(counts.words, 1);
        turn.leadingWords += counts.words;
        return;
      }
      turn.lost += isText && !turn.trainsText ? 1 : 0;
      turn.leadingWords += (marks[slot] & (TokenMark::NoText | TokenMark::Trained)) == 0 ? 1 : 0;
    }
  }
};

/// Runs over the slots, in segments that each begin at a cue that counts.
struct TagSlots {
  Span<const uint8_t> marks;
  Span<const Cue> cues;
  Span<const int64_t> countingCues;  ///< The first segment comes before all of them.
  Span<Tag> tags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    constexpr int padding = TokenMark::Detached | TokenMark::MayOpenMarker;
    Tag tag;
    if (slot.segment > 0 && (marks[slot.index] & padding) != TokenMark::Detached) {
      const Cue& cue = cues[countingCues[slot.segment - 1]];
      tag = slot.index < cue.end ? cue.own : cue.after;
    }
    tags[slot.index] = tag;
  }
};

/// Writes the offsets of TagSlots' segments.
struct OffsetsOfCues {
  Span<const Cue> cues;
  Span<const int64_t> countingCues;
  int64_t slots;
  Span<int64_t> offsets;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    if (index > countingCues.size()) {
      offsets[index] = slots;
    } else {
      offsets[index] = index == 0 ? 0 : cues[countingCues[index - 1]].begin;
    }
  }
};

}  // namespace batchscope::chat
