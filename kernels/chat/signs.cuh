#pragma once

// Holds each turn against the others of its chat, and against the labels.

#include <cstdint>

#include "kernels/chat/turns.h"
#include "kernels/common/maybe_id.h"

namespace batchscope::chat {

/// Returns how many of the turns begin before a slot.
BATCHSCOPE_KERNEL int64_t turnsBefore(Span<const Turn> turns, int64_t slot) {
  int64_t low = 0;
  for (int64_t high = turns.size(); low < high;) {
    const int64_t middle = low + (high - low) / 2;
    if (turns[middle].begin < slot) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Runs over the sequences.
struct FindTurnSigns {
  static constexpr int weight = 256;

  Span<const int64_t> ids;
  Span<const uint8_t> marks;
  Span<const Turn> turns;
  Span<const int64_t> turnCount;  ///< `turns` may have room for more.
  Span<const int64_t> stopIds;
  Traits traits;
  Span<const int64_t> firstSlots;
  Span<const int64_t> lastSlots;
  Span<const int64_t> lengths;
  Span<const uint8_t> facts;
  Span<const int64_t> labels;
  Span<const int64_t> rowOffsets;
  int64_t shift;
  int64_t longest;
  bool isPacked;
  bool isRollout;
  MaybeId padId;
  Span<uint32_t> signs;

  /// The turns of one chat.
  struct Chat {
    int64_t sequence = 0;
    int64_t begin = 0;
    int64_t end = 0;
    int64_t lastAnswer = -1;
    int64_t lastQuestion = -1;  ///< It is the last user turn that has an answer.
    bool isDoubtful = false;
    bool trainsPrompt = false;
    bool trainsAnswer = false;
    bool trainsMarkers = false;

    BATCHSCOPE_KERNEL bool trainsAny() const {
      return trainsPrompt || trainsAnswer || trainsMarkers;
    }
  };

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    const int64_t begin = turnsBefore(turns.first(turnCount[0]), firstSlots[sequence]);
    const int64_t end = turnsBefore(turns.first(turnCount[0]), lastSlots[sequence] + 1);
    bool trainsAny = false;
    bool hasAnswer = false;
    for (int64_t index = begin; index < end; ++index) {
      signs[index] = turns[index].has(Cue::OpensChat) ? uint32_t{TurnSign::OpensChat} : 0U;
      trainsAny = trainsAny || turns[index].trained > 0 || trainsMarkers(turns[index]);
      hasAnswer = hasAnswer || turns[index].role == Role::Assistant;
    }
    const bool hasPrompts = end - begin > 1 && turns[begin].hasHeader();
    if ((hasAnswer || hasPrompts) && opensSoon(sequence, begin)) {
      signs[begin] |= TurnSign::OpensConversation;
    }
    // A sequence that trains nothing has a rule of its own.
    for (int64_t first = begin; trainsAny && first < end;) {
      const Chat chat = chatFrom(sequence, first, end);
      if (!chat.isDoubtful) {
        judge(chat);
      }
      first = chat.end;
    }
  }

  BATCHSCOPE_KERNEL bool opensSoon(int64_t sequence, int64_t first) const {
    constexpr int64_t longestLead = 12;  // A BOS that is spelled in pieces fits into it.
    constexpr int64_t longestPreamble = 512;
    const Turn& turn = turns[first];
    const int64_t lead = (turn.hasHeader() ? turn.begin : turn.end) - firstSlots[sequence];
    return lead <= (traits.hasPreamble ? longestPreamble : longestLead);
  }

  BATCHSCOPE_KERNEL bool isTrained(int64_t slot) const {
    return slot >= 0 && slot < marks.size() && (marks[slot] & TokenMark::Trained) != 0;
  }

  /// A trainer may train the stop tokens of answers that it leaves untrained, so a stop alone
  /// counts only where the answer has one token at most.
  BATCHSCOPE_KERNEL bool isTrained(const Turn& answer) const {
    return answer.trainsText || (answer.words <= 1 && isTrained(answer.stop));
  }

  BATCHSCOPE_KERNEL bool trainsMarkers(const Turn& turn) const {
    return turn.role == Role::Assistant &&
           (isTrained(turn.stop) || (turn.hasHeader() && isTrained(turn.headerEnd - 1)));
  }

  BATCHSCOPE_KERNEL Chat chatFrom(int64_t sequence, int64_t first, int64_t end) const {
    Chat chat{sequence, first, first};
    int64_t question = -1;
    for (; chat.end < end && (chat.end == first || !turns[chat.end].has(Cue::OpensChat));
         ++chat.end) {
      const Turn& turn = turns[chat.end];
      chat.isDoubtful = chat.isDoubtful || turn.has(Cue::IsDoubtful);
      question = turn.role == Role::User ? chat.end : question;
      chat.trainsPrompt = chat.trainsPrompt || (turn.isPrompt() && turn.trainedWords > 0);
      if (turn.role == Role::Assistant && (turn.has(Cue::HasText) || turn.stop != Turn::none)) {
        chat.lastAnswer = chat.end;
        chat.lastQuestion = question;
        chat.trainsAnswer = chat.trainsAnswer || isTrained(turn);
        chat.trainsMarkers = chat.trainsMarkers || trainsMarkers(turn);
      }
    }
    return chat;
  }

  BATCHSCOPE_KERNEL void judge(const Chat& chat) const {
    bool followsTrained = false;
    for (int64_t index = chat.begin; index < chat.end; ++index) {
      const Turn& turn = turns[index];
      // A header that a length limit has cut through leaves a word or two, which name no role.
      if (turn.role == Role::Other && chat.lastAnswer < 0 &&
          (turn.stop != Turn::none || turn.words > 2)) {
        signs[index] |= TurnSign::UnknownRole;
      }
      if (turn.role != Role::Assistant) {
        continue;
      }
      if (!turn.has(Cue::HasText) && turn.stop == Turn::none) {
        signs[index] |= isGenerationPrompt(chat, index) ? uint32_t{TurnSign::GenerationPrompt} : 0U;
      } else if (isTrained(turn)) {
        signs[index] |= signsOfTrained(chat, index);
        followsTrained = true;
      } else if (turn.hasBody) {
        signs[index] |= signOfUntrained(chat, followsTrained);
      }
    }
    const bool isInverted = chat.trainsPrompt && !chat.trainsAnswer && chat.lastAnswer >= 0 &&
                            turns[chat.lastAnswer].hasBody;
    for (int64_t index = chat.begin; index < chat.end && chat.trainsAny() && !isInverted; ++index) {
      if (turns[index].isPrompt() && turns[index].words > 0 && !isSampled(chat, index)) {
        signs[index] |= signsOfPrompt(chat, index);
      }
    }
  }

  /// Returns whether a header without text ends its chat as a generation prompt. After a question,
  /// such a header may instead be the last text that a length limit has left.
  BATCHSCOPE_KERNEL bool isGenerationPrompt(const Chat& chat, int64_t index) const {
    const Turn& turn = turns[index];
    if (index + 1 < chat.end || !turn.hasHeader() || !chat.trainsAny() || isRollout) {
      return false;
    }
    return (index > chat.begin && turns[index - 1].role == Role::Assistant) || !isCutAt(chat, turn);
  }

  BATCHSCOPE_KERNEL bool isCutAt(const Chat& chat, const Turn& turn) const {
    return turn.end > lastSlots[chat.sequence] &&
           (lengths[chat.sequence] >= longest || (isPacked && endsRow(turn)));
  }

  BATCHSCOPE_KERNEL bool endsRow(const Turn& turn) const {
    return rowOffsets[lastAtMost(rowOffsets, turn.end)] == turn.end;
  }

  /// Returns whether a rollout's model has written a turn's header in the midst of its answer.
  BATCHSCOPE_KERNEL bool isSampled(const Chat& chat, int64_t index) const {
    return isRollout && index > chat.begin && index < chat.end && turns[index].hasHeader() &&
           isTrained(turns[index].begin) && turns[index - 1].stop == Turn::none &&
           turns[index - 1].role == Role::Assistant;
  }

  BATCHSCOPE_KERNEL static uint32_t signOfUntrained(const Chat& chat, bool followsTrained) {
    if (chat.trainsAnswer) {
      return followsTrained ? TurnSign::Skipped : TurnSign::EarlierUntrained;
    }
    if (chat.trainsPrompt) {
      return TurnSign::Inverted;
    }
    return chat.trainsMarkers ? TurnSign::Skipped : TurnSign::InUntrainedChat;
  }

  BATCHSCOPE_KERNEL uint32_t signsOfPrompt(const Chat& chat, int64_t index) const {
    const Turn& turn = turns[index];
    // A mask that lies a slot off may reach one token into a prompt, which is the same fault.
    const bool isLate = index > chat.begin && (signs[index - 1] & TurnSign::LosesOne) != 0 &&
                        isTrained(turn.firstText);
    const bool isEarly = index + 1 < chat.end &&
                         (signs[index + 1] & TurnSign::StopUntrained) != 0 &&
                         isTrained(turn.lastText);
    const bool isSpill = turn.trainedWords == 1 && turn.words > 1 && (isLate || isEarly);
    // A trainer may leave out the token after each EOS, which may open a prompt that has no header.
    const bool isWhole =
        turn.lost <= (turn.hasHeader() ? 0 : 1) && 2 * turn.trainedWords >= turn.words;
    return (turn.trainedWords > 0 && !isSpill ? uint32_t{TurnSign::PromptTrained} : 0U) |
           (isWhole ? 0U : uint32_t{TurnSign::PromptUntrained});
  }

  BATCHSCOPE_KERNEL uint32_t signsOfTrained(const Chat& chat, int64_t index) const {
    const Turn& turn = turns[index];
    uint32_t result = TurnSign::AnswerTrained;
    result |= index < chat.lastQuestion ? uint32_t{TurnSign::EarlierTrained} : 0U;
    const bool goesOn = index + 1 < chat.end && turns[index + 1].role == Role::Assistant;
    if (!turn.has(Cue::HasText) && turn.hasHeader() && !(goesOn && traits.hasHeaderEnd)) {
      result |= TurnSign::Empty;
    }
    const uint32_t offset = offsetOf(chat, index);
    const uint32_t ending =
        turn.stop == Turn::none ? endingWithoutStop(chat, index) : endingOf(chat, turn, turn.stop);
    if (ending == TurnSign::StopTrained && turn.leadingWords + turn.trainedWords < turn.words) {
      result |= TurnSign::Holed;
    }
    if ((ending & TurnSign::StopUntrained) == 0) {
      return result | offset | ending;
    }
    if (offset != 0) {
      return result | offset;
    }
    return result | ending |
           (index == chat.lastAnswer ? uint32_t{TurnSign::LastStopUntrained} : 0U);
  }

  BATCHSCOPE_KERNEL uint32_t offsetOf(const Chat& chat, int64_t index) const {
    const Turn& turn = turns[index];
    const bool opensCleanly =
        isTrained(turn.begin) || (isTrained(turn.headerEnd) && !isTrained(turn.headerEnd - 1));
    bool reachesOn = false;
    if (index + 1 < chat.end && turns[index + 1].isPrompt() && turns[index + 1].hasHeader()) {
      const Turn& next = turns[index + 1];
      reachesOn = isTrained(next.begin) && !isTrained(next.begin + 1) && next.trainedWords == 0;
    }
    const uint32_t late = reachesOn && !opensCleanly ? uint32_t{TurnSign::Late} : 0U;
    if (turn.lost > 1) {
      // A rollout's prompt may end in the first words of the answer.
      return isRollout ? 0U : uint32_t{TurnSign::LosesSeveral};
    }
    return turn.lost == 1 ? late | TurnSign::LosesOne : late;
  }

  /// Returns whether a stop token has the pad id. A trainer may pad with another id than the
  /// tokenizer's files say, so the id of the padding beside the sequence counts too.
  BATCHSCOPE_KERNEL bool isPadId(const Chat& chat, int64_t stop) const {
    const int64_t id = ids[stop];
    const int64_t row = lastAtMost(rowOffsets, stop);
    const auto pads = [&](int64_t slot) {
      return slot >= rowOffsets[row] && slot < rowOffsets[row + 1] && slot != stop &&
             (facts[slot] & intake::SlotFact::Real) == 0 && ids[slot] == id;
    };
    return padId.is(id) || pads(firstSlots[chat.sequence] - 1) ||
           pads(lastSlots[chat.sequence] + 1);
  }

  BATCHSCOPE_KERNEL uint32_t endingOf(const Chat& chat, const Turn& turn, int64_t stop) const {
    if (isTrained(stop)) {
      return TurnSign::StopTrained;
    }
    const bool isEarly = !traits.hasStoppingHeaders && isTrained(turn.lastText) &&
                         isTrained(turn.headerEnd - 1) && !isTrained(turn.headerEnd - 2);
    return TurnSign::StopUntrained | (isPadId(chat, stop) ? uint32_t{TurnSign::StopIsPad} : 0U) |
           (isEarly ? uint32_t{TurnSign::Early} : 0U);
  }

  BATCHSCOPE_KERNEL uint32_t endingWithoutStop(const Chat& chat, int64_t index) const {
    using intake::SlotFact;
    const Turn& turn = turns[index];
    const bool endsSequence = turn.end > lastSlots[chat.sequence];
    // Shifted labels keep the stop that the ids have lost, and a trainer may label the next
    // prompt's first slot with it.
    const int64_t labelled = turn.end - shift;
    if ((shift == 1 || !endsSequence) && (facts[labelled] & SlotFact::Live) != 0 &&
        isAmong(stopIds, labels[labelled])) {
      return TurnSign::StopTrained;
    }
    const bool fillsRow = endsRow(turn);
    if (isRollout && endsSequence && !fillsRow && (facts[turn.end] & SlotFact::Real) == 0 &&
        isAmong(stopIds, ids[turn.end])) {
      return endingOf(chat, turn, turn.end);
    }
    if (isRollout && endsSequence && (fillsRow || isPacked)) {
      return TurnSign::CutOff;
    }
    if (turn.lastText != Turn::none && (marks[turn.lastText] & TokenMark::Special) != 0) {
      return TurnSign::OtherStop;
    }
    if (!endsSequence) {
      const bool mayLackIt = traits.mayLackStop(Role::Assistant) && index + 1 < chat.end;
      return mayLackIt || isSampled(chat, index + 1) ? 0U : uint32_t{TurnSign::NoStop};
    }
    return !isRollout && isCutAt(chat, turn) ? TurnSign::CutOff : TurnSign::NoStop;
  }
};

}  // namespace batchscope::chat
