// The rules on which turns of a chat are trained, and from where on.

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/packing/rules/chat_inspection.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule promptTrained{
    .id = "chat.prompt-trained",
    .severity = Severity::Error,
    .when =
        "System, user or tool text is trained where the policy is answers, or an earlier answer "
        "where --trains says last. Only a warning if all user turns are trained.",
    .why = "The model learns to write questions and tool results, and to make up its own.",
    .advice =
        "Mask by turn, as with return_assistant_tokens_mask, and not by the length of the first "
        "prompt or by searching for a text. To train it all, train all rows alike.",
};

constexpr Rule answerUntrained{
    .id = "chat.answer-untrained",
    .severity = Severity::Error,
    .when =
        "A chat trains its prompts and no answer, or a batch only markers. It is a warning if an "
        "answer is untrained after a trained one, or a prompt where nearly all chats are trained "
        "whole. With --trains, it is an error for any text that should be trained.",
    .why =
        "The model does not learn these answers, and an inverted mask teaches it to be the user.",
    .advice =
        "See whether the mask means 1 for trained, and whether the text that marks an answer is "
        "tokenized the same in every turn.",
};

constexpr Rule maskOffset{
    .id = "chat.mask-offset",
    .severity = Severity::Error,
    .when =
        "Answers lose their first tokens, or the whole mask lies a slot late. Only a warning "
        "unless nearly all answers are one slot off, and lose different tokens.",
    .why = "The first token of an answer settles the most, and the model is never taught it.",
    .advice =
        "Count the prompt in the ids of the whole chat, since tokenizing it alone may add a BOS or "
        "cut words differently. Shift the mask only together with the labels.",
};

}  // namespace rules

namespace {

using chat::Offence;
using chat::Policy;
using chat::TurnSign;

Expectation expectMaskedPrompt(const SlotValues& values, int64_t slot) {
  return {{"a token that is not trained"}, {"trained token", values.ids[slot], true}};
}

void checkPrompts(Inspection& check, const chat::Summary& chats) {
  if (trainsWholeTexts(check, chats)) {
    return;
  }
  const std::string_view because = chats.stated == Policy::Unknown
                                       ? "while other prompts are not"
                                       : "though --trains says that only answers are";
  if (Finding* finding =
          addAtTurns(check, rules::promptTrained, TurnSign::PromptTrained, Offence::TrainedText,
                     {"prompt turn", fmt::format("is trained, {}", because),
                      fmt::format("are trained, {}", because)})) {
    const chat::RoleCount& users = chats.tally.of(chat::Role::User);
    weighDeparture(check, *finding, users.tokens > 0 && users.trained == users.tokens);
    finding->message += fmt::format(". The {} trains {}", check.wholeName(), chats.sharesText());
  }
  if (chats.stated == Policy::Last && !areUsual<TurnSign::PromptTrained>(check)) {
    addAtTurns(check, rules::promptTrained, TurnSign::EarlierTrained, Offence::TrainedText,
               {"earlier answer", "is trained, though --trains says that only the last are",
                "are trained, though --trains says that only the last are"});
  }
}

uint32_t untrainedAgainst(Inspection& check, const chat::Summary& chats) {
  const uint32_t earlier = trainsWholeTexts(check, chats) || chats.stated == Policy::Answers
                               ? uint32_t{TurnSign::EarlierUntrained}
                               : 0U;
  const uint32_t ofWholeChats =
      chats.stated != Policy::Unknown ? uint32_t{TurnSign::InUntrainedChat} : 0U;
  return TurnSign::Skipped | earlier | ofWholeChats;
}

/// Finds what is left untrained where all answers are trained in some part.
void checkPartsOfTurns(Inspection& check, const chat::Summary& chats, const std::string& because) {
  constexpr uint32_t whollyUntrained = TurnSign::Skipped | TurnSign::InUntrainedChat;
  const bool isStated = chats.stated != Policy::Unknown;
  const bool isWhole = trainsWholeTexts(check, chats);
  if ((!isStated && !isWhole) || areUsual<whollyUntrained>(check) ||
      (chats.stated != Policy::Last && areUsual<TurnSign::EarlierUntrained>(check))) {
    return;
  }
  if (Finding* finding =
          isStated
              ? addAtTurns(check, rules::answerUntrained, TurnSign::Holed, Offence::UntrainedText,
                           {"answer", "is partly " + because, "are partly " + because})
              : nullptr) {
    finding->cause = "partly";
  }
  if (!isWhole || (isStated && areUsual<TurnSign::Holed>(check))) {
    return;
  }
  if (Finding* finding =
          addAtTurns(check, rules::answerUntrained, TurnSign::PromptUntrained,
                     Offence::UntrainedText, {"prompt turn", "is " + because, "are " + because})) {
    finding->cause = "prompt";
    weighDeparture(check, *finding, true);
  }
}

void checkAnswerTurns(Inspection& check, const chat::Summary& chats) {
  if (Finding* finding =
          addAtTurns(check, rules::answerUntrained, TurnSign::Inverted, Offence::UntrainedText,
                     {"answer", "is untrained in a chat that trains its prompts",
                      "are untrained in chats that train their prompts"})) {
    finding->cause = "inverted";
    finding->message += ". The mask is inverted";
    weighDeparture(check, *finding, false);
  }
  const bool trainsSome = chats.tally.withSigns(TurnSign::AnswerTrained) > 0;
  std::string because =
      trainsSome ? fmt::format("untrained, where the {} trains others", check.wholeName())
                 : "untrained, and only markers are trained";
  if (chats.stated != Policy::Unknown) {
    because = "untrained, though --trains says " + check.settings().text(chat::policyOption);
  }
  if (Finding* finding =
          addAtTurns(check, rules::answerUntrained, untrainedAgainst(check, chats),
                     Offence::UntrainedText, {"answer", "is " + because, "are " + because})) {
    finding->cause = "skipped";
    weighDeparture(check, *finding, trainsSome);
  }
  checkPartsOfTurns(check, chats, because);
}

/// A trainer may prefill the same token in each answer, such as the brace that opens JSON.
bool losesOneAndTheSameToken(Inspection& check, const Finding& finding) {
  for (const int64_t slot : finding.offenders) {
    const int64_t id = check.values().ids[slot];
    check.own().lostFirstTokens.add({id, id});
  }
  return check.whole().lostFirstTokens.holdOneId();
}

void checkOffset(Inspection& check, const chat::TurnTally& tally) {
  Finding* finding =
      addAtTurns(check, rules::maskOffset,
                 TurnSign::LosesOne | TurnSign::LosesSeveral | TurnSign::Late, Offence::FirstText,
                 {"trained answer", "is not trained from its first token on",
                  "are not trained from their first token on"});
  if (finding == nullptr) {
    return;
  }
  const bool isLate = tally.withSigns(TurnSign::Late) > 0;
  finding->cause = isLate ? "late" : "first-token";
  if (isLate) {
    finding->message += ". The mask also reaches into the next turn, so it lies a slot late";
  }
  const int64_t oneOff = finding->count - tally.withSigns(TurnSign::LosesSeveral);
  const bool areFew = 10 * oneOff < 9 * tally.withSigns(TurnSign::AnswerTrained);
  const bool isPrefill = losesOneAndTheSameToken(check, *finding);
  weighDeparture(check, *finding, !isLate && (areFew || isPrefill));
}

void checkChatMasks(Inspection& check) {
  if (canJudgeMask(check, {&rules::promptTrained, &rules::answerUntrained, &rules::maskOffset})) {
    const chat::Summary chats = check.chatSummary();
    checkAnswerTurns(check, chats);
    checkPrompts(check, chats);
    checkOffset(check, chats.tally);
  }
}

}  // namespace

Family chatMaskFamily() {
  return {Stage::Labels,
          {{&rules::promptTrained, expectMaskedPrompt, false, mayApplyToChats},
           {&rules::answerUntrained, expectTokenTrained, false, mayApplyToChats},
           {&rules::maskOffset, expectTokenTrained, false, mayApplyToChats}},
          checkChatMasks};
}

}  // namespace batchscope::packing
