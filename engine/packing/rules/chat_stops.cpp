// The rules on how the trained answers of a chat end.

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/packing/rules/chat_inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule stopUntrained{
    .id = "chat.stop-untrained",
    .severity = Severity::Error,
    .when =
        "A trained answer's stop token is not trained. Only a warning if that may be a trainer's "
        "option: no stop is trained and the stop is not the pad id, or just each chat's last one "
        "is.",
    .why = "The model is never taught to end its turn, and runs on until the length limit.",
    .advice =
        "Mask labels by attention_mask and not by the pad id, and let each answer's span include "
        "its stop token.",
};

constexpr Rule stopMissing{
    .id = "chat.stop-missing",
    .when =
        "A trained answer has no stop token. The cause is cut-off, never-added or other-token. A "
        "rollout that ran to its length limit is only a note.",
    .why =
        "The model is not taught where such an answer ends, or ends it with a token that stops "
        "nothing.",
    .advice =
        "Raise the length limit, or drop the samples that pass it. Append the template's own stop "
        "token to each answer.",
};

constexpr Rule emptyAnswer{
    .id = "chat.empty-answer",
    .when =
        "A trained answer holds nothing but its stop token. In a rollout it is only a note, unless "
        "all answers are empty.",
    .why = "The model is taught to say nothing.",
    .advice =
        "See whether the answer's column is filled, and whether the template renders tool calls "
        "and content that comes as a list.",
};

}  // namespace rules

namespace {

using chat::Offence;
using chat::TurnSign;

Expectation expectStopAfter(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"a stop token after this one"}, {"none"}};
}

Expectation expectAnswerText(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"the text of an answer"}, {"its stop token"}};
}

void checkStopsTrained(Inspection& check, const chat::TurnTally& tally) {
  Finding* finding =
      addAtTurns(check, rules::stopUntrained, TurnSign::StopUntrained, Offence::Stop,
                 {"trained answer", "has an untrained stop token", "have an untrained stop token"});
  if (finding == nullptr) {
    return;
  }
  const bool trainsNone = tally.withSigns(TurnSign::StopTrained) == 0;
  if (tally.withSigns(TurnSign::Early) == finding->count) {
    finding->cause = "early";
    finding->message += ". The token before each is trained, so the mask lies a slot early";
    check.offerShiftedMask(*finding);
  } else if (tally.withSigns(TurnSign::StopIsPad) > 0 &&
             tally.withSigns(TurnSign::LastStopUntrained) > 0) {
    finding->cause = "pad";
    finding->message += ". That token is also the pad id";
  }
  const bool mayBeOption = trainsNone || tally.withSigns(TurnSign::LastStopUntrained) == 0;
  weighDeparture(check, *finding, finding->cause.empty() && mayBeOption);
}

void checkStopsPresent(Inspection& check, const chat::Summary& chats) {
  const chat::Traits& traits = check.chats()->format->family.traits;
  // A dialogue in plain words, all of which is trained, may be any text.
  if (traits.isPlain && traits.mayLackStop(chat::Role::Assistant) &&
      trainsWholeTexts(check, chats)) {
    return;
  }
  if (Finding* finding =
          addAtTurns(check, rules::stopMissing, TurnSign::OtherStop, Offence::LastText,
                     {"trained answer", "ends in a special token that is no stop token",
                      "end in a special token that is no stop token"})) {
    finding->cause = "other-token";
  }
  const bool isRollout = check.batch().task.task == intake::Task::Rollout;
  if (check.opensMidTurn() || check.hasBrokenBoundaries()) {
    return;
  }
  // Where stops are never added, the longest answer lacks its own for the same reason.
  const bool addsNone = !isRollout && areUsual<TurnSign::NoStop>(check);
  if (Finding* finding = addAtTurns(
          check, rules::stopMissing,
          TurnSign::NoStop | (addsNone ? uint32_t{TurnSign::CutOff} : 0U), Offence::LastText,
          {"trained answer", "has no stop token", "have no stop token"})) {
    finding->cause = "never-added";
  }
  if (areUsual<TurnSign::NoStop>(check)) {
    return;
  }
  if (Finding* finding =
          addAtTurns(check, rules::stopMissing, TurnSign::CutOff, Offence::LastText,
                     {"trained answer", "runs to the length limit, and has no stop token",
                      "run to the length limit, and have no stop token"})) {
    finding->cause = "cut-off";
    finding->severity = isRollout ? Severity::Info : Severity::Warning;
  }
}

void checkEmptyAnswers(Inspection& check, const chat::TurnTally& tally) {
  Finding* finding = addAtTurns(
      check, rules::emptyAnswer, TurnSign::Empty, Offence::Stop,
      {"trained answer", "holds nothing but its stop token", "hold nothing but their stop token"});
  if (finding != nullptr && check.batch().task.task == intake::Task::Rollout &&
      finding->count < tally.withSigns(TurnSign::AnswerTrained)) {
    finding->severity = Severity::Info;
  }
}

void checkChatStops(Inspection& check) {
  if (canJudgeMask(check, {&rules::stopUntrained, &rules::stopMissing, &rules::emptyAnswer})) {
    const chat::Summary chats = check.chatSummary();
    checkStopsTrained(check, chats.tally);
    checkStopsPresent(check, chats);
    checkEmptyAnswers(check, chats.tally);
  }
}

}  // namespace

Family chatStopFamily() {
  return {Stage::Labels,
          {{&rules::stopUntrained, expectTokenTrained, false, mayApplyToChats},
           {&rules::stopMissing, expectStopAfter, false, mayApplyToChats},
           {&rules::emptyAnswer, expectAnswerText, false, mayApplyToChats}},
          checkChatStops};
}

}  // namespace batchscope::packing
