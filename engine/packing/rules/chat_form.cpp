// The rules on the form of a chat, which need no labels.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/packing/rules/chat_inspection.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {

namespace rules {

constexpr Rule markerAsText{
    .id = "chat.marker-as-text",
    .severity = Severity::Error,
    .when =
        "A chat's markers are spelled out in pieces: the model's own, which have tokens, or those "
        "of another family than its template's. Only a warning unless all chats spell the model's "
        "own.",
    .why =
        "The model is tuned on a format that it never sees when served, and learns to spell a stop "
        "instead of stopping.",
    .advice =
        "Render the chats with this model's apply_chat_template, and tokenize them with its "
        "tokenizer and split_special_tokens=False. If the other format is meant, give --chat.",
};

constexpr Rule malformed{
    .id = "chat.malformed",
    .when =
        "A chat is not as its template writes one. The cause is mid-turn, twice, bos-inside, "
        "thinking-open, thinking-doubled, generation-prompt, two-users, unknown-role or between. "
        "The thinking of "
        "a rollout gives only notes.",
    .why = "The model is tuned on a form that it does not see when served, or learns to write it.",
    .advice =
        "Render each chat once, as a whole, with add_generation_prompt=False, and tokenize it with "
        "add_special_tokens=False. Keep the white space that the template puts after a stop. Pack "
        "whole samples only.",
};

constexpr Rule bosMissing{
    .id = "packing.bos-missing",
    .when = "A chat lacks the BOS that its template starts with.",
    .why =
        "The model has BOS in front of every text in pre-training and when served, and some models "
        "do far worse without it.",
    .advice =
        "Keep the BOS that the template writes. If you strip it from the text, have the tokenizer "
        "add it again.",
};

}  // namespace rules

namespace {

using chat::Flaw;

Expectation expectMarkerToken(const SlotValues& /*values*/, int64_t /*slot*/) {
  return {{"a marker of the model, as one token"}, {"a marker in pieces"}};
}

Expectation expectTemplateForm(const SlotValues& values, int64_t slot) {
  return {{"what the template writes"}, {"token", values.ids[slot], true}};
}

Expectation expectOpeningBos(const SlotValues& values, int64_t slot) {
  return {{"BOS"}, {"token", values.ids[slot], true}};
}

Finding* addAtFlaws(Inspection& check, const Rule& rule, uint32_t flaw, const Wording& wording) {
  const chat::FoundTurns& found = check.chats()->found;
  if (found.tally.withFlaws(flaw) == 0) {
    return nullptr;
  }
  Device& device = check.device();
  return check.addAtSlots(rule, check.batch().fields.ids->origin,
                          gather(device, found.cueSlots, listMarked(device, found.flaws, flaw)),
                          {wording.noun, wording.forOne, wording.forSeveral, flaw});
}

void checkForeignFamily(Inspection& check) {
  const chat::Chats& chats = *check.chats();
  const chat::Family& family = chats.format->family;
  const std::string words = fmt::format(
      "written with the markers of {}, which are only text to this model", family.title);
  if (Finding* finding =
          addAtTurns(check, rules::markerAsText, chat::TurnSign::OpensChat, chat::Offence::Header,
                     {"chat", "is " + words, "are " + words})) {
    finding->cause = "other-family";
    finding->severity = Severity::Warning;
    finding->message += ". Its template writes " + chats.foreignTo->family.title;
    finding->cure = Cure{"Read it as " + family.name, &chat::familyOption, family.name};
  }
}

void checkSpelling(Inspection& check) {
  if (Finding* finding = addAtFlaws(check, rules::markerAsText, Flaw::Spelled,
                                    {"chat", "spells a marker in pieces, though it has a token",
                                     "spell a marker in pieces, though it has a token"})) {
    finding->cause = "own-family";
    // A text may quote a marker, and a careful tokenizer then spells it.
    const int64_t chats = check.whole().turns.withSigns(chat::TurnSign::OpensChat);
    finding->severity =
        finding->count >= std::max<int64_t>(chats, 2) ? Severity::Error : Severity::Warning;
  }
  if (Finding* finding = addAtFlaws(check, rules::markerAsText, Flaw::Foreign,
                                    {"text", "holds the markers of another family, in pieces",
                                     "hold the markers of another family, in pieces"})) {
    finding->cause = "other-family";
    finding->severity = Severity::Warning;
  }
}

struct Malformation {
  uint32_t flaw;
  std::string_view cause;
  Wording wording;
};

constexpr std::array<Malformation, 7> malformations{{
    {Flaw::MidTurn,
     "mid-turn",
     {"sequence", "opens in the middle of a turn, as when a chat is cut in two",
      "open in the middle of a turn, as when chats are cut in two"}},
    {Flaw::Twice,
     "twice",
     {"chat", "has a header inside a turn, as when the template is applied twice",
      "have a header inside a turn, as when the template is applied twice"}},
    {Flaw::BosInside,
     "bos-inside",
     {"chat", "has a BOS inside a turn, as when its parts are tokenized apart",
      "have a BOS inside a turn, as when their parts are tokenized apart"}},
    {Flaw::OpenThinking,
     "thinking-open",
     {"answer", "stops with its thinking block still open",
      "stop with their thinking block still open"}},
    {Flaw::DoubledThinking,
     "thinking-doubled",
     {"answer", "has its thinking tags twice", "have their thinking tags twice"}},
    {Flaw::TwoUsers,
     "two-users",
     {"user turn", "follows another user turn", "follow another user turn"}},
    {Flaw::Between,
     "between",
     {"border", "between two turns is not the family's", "between turns are not the family's"}},
}};

/// Returns a sentence that says what a family puts between two turns.
std::string borderText(const chat::Family& family) {
  const std::string_view stop =
      family.traits.endsTurnsInEos ? "EOS" : family.markerThat(chat::Act::Stop);
  const bool hasGap = !family.gaps.empty() && !family.gaps.front().empty();
  return fmt::format("It ends a turn with {} and {}", stop,
                     hasGap ? pythonQuoted(family.gaps.front()) : "nothing more");
}

void checkMalformations(Inspection& check) {
  for (const auto& [flaw, cause, wording] : malformations) {
    if (flaw == Flaw::MidTurn && check.hasBrokenBoundaries()) {
      continue;
    }
    Finding* finding = addAtFlaws(check, rules::malformed, flaw, wording);
    if (finding == nullptr) {
      continue;
    }
    finding->cause = cause;
    if (flaw == Flaw::Between) {
      finding->message += ". " + borderText(check.chats()->format->family);
    }
    // A rollout's thinking is the model's own, and the reward deals with it.
    if ((flaw & (Flaw::OpenThinking | Flaw::DoubledThinking)) != 0 &&
        check.batch().task.task == intake::Task::Rollout) {
      finding->severity = Severity::Info;
    }
  }
  if (check.holds(
          [](const Census& all) { return all.turns.of(chat::Role::Assistant).turns == 0; })) {
    if (Finding* finding =
            addAtTurns(check, rules::malformed, chat::TurnSign::UnknownRole, chat::Offence::Header,
                       {"turn", "names a role that the family lacks, and none is the assistant's",
                        "name a role that the family lacks, and none is the assistant's"})) {
      finding->cause = "unknown-role";
    }
  }
  if (!check.nextTokens().isMet || check.opensMidTurn()) {
    return;
  }
  if (Finding* finding = addAtTurns(check, rules::malformed, chat::TurnSign::GenerationPrompt,
                                    chat::Offence::Header,
                                    {"chat", "ends in a generation prompt, with no answer",
                                     "end in a generation prompt, with no answer"})) {
    finding->cause = "generation-prompt";
  }
}

void checkChatForm(Inspection& check) {
  if (!canJudgeForm(check, {&rules::markerAsText, &rules::malformed, &rules::bosMissing})) {
    return;
  }
  if (check.chats()->foreignTo != nullptr) {
    checkForeignFamily(check);
    return;
  }
  checkSpelling(check);
  checkMalformations(check);
  if (check.chats()->format->needsStart && !check.opensMidTurn() && !check.hasBrokenBoundaries()) {
    addAtFlaws(check, rules::bosMissing, Flaw::NoStart,
               {"chat", "does not open with the BOS of its template",
                "do not open with the BOS of their template"});
  }
}

}  // namespace

Family chatFormFamily() {
  return {Stage::Labels,
          {{&rules::markerAsText, expectMarkerToken, false, mayApplyToChats},
           {&rules::malformed, expectTemplateForm, false, mayApplyToChats},
           {&rules::bosMissing, expectOpeningBos, false, mayApplyToChats}},
          checkChatForm};
}

}  // namespace batchscope::packing
