#include "engine/packing/rules/chat_inspection.h"

#include "kernels/common/marks.h"

namespace batchscope::packing {
namespace {

/// Returns what a batch lacks for its chats to be found, or an empty text if it simply holds no
/// chats.
std::string_view lackOfChats(Inspection& check) {
  const intake::Batch& stored = check.stored();
  if (check.hidesText() && mayApplyToChats(stored, check.batch())) {
    return "an attention mask that hides no text";
  }
  if (check.chatReading().isSlice && mayApplyToChats(stored, check.batch())) {
    return lackOfShards;
  }
  const bool isStated = areChatsStated(stored.settings);
  if (!stored.lexicon) {
    return isStated || check.looksLikeChat() ? "--tokenizer, to find the turns" : "";
  }
  const bool hasUnknownTemplate = stored.lexicon->hasUnknownTemplate() && check.looksLikeChat();
  return isStated || hasUnknownTemplate ? "turns of a known family, or --chat-marker" : "";
}

}  // namespace

bool mayApplyToChats(const intake::Batch& stored, const intake::Collated& batch) {
  return stored.settings.text(chat::familyOption) != "none" &&
         (mayHoldChats(stored, batch) || areChatsStated(stored.settings));
}

bool canJudgeForm(Inspection& check, const RuleList& rules) {
  if (check.chats() != nullptr) {
    return true;
  }
  if (const std::string_view lack = lackOfChats(check); !lack.empty()) {
    check.skip(rules, lack);
  }
  return false;
}

bool canJudgeMask(Inspection& check, const RuleList& rules) {
  if (!canJudgeForm(check, rules)) {
    return false;
  }
  const intake::LabelReading& labels = check.batch().labels;
  const Need followIds{!labels.areUnrelated && !labels.isMisshifted(),
                       "labels that follow the ids"};
  const Need ownMarkers{check.chats()->foreignTo == nullptr, "the model's own markers, or --chat"};
  bool canRun = true;
  for (const Rule* rule : rules) {
    canRun = check.canRun(*rule, {check.labels(), check.nextTokens(), followIds, ownMarkers});
  }
  return canRun;
}

Finding* addAtTurns(Inspection& check, const Rule& rule, uint32_t signs, chat::Offence offence,
                    const Wording& wording) {
  const chat::FoundTurns& found = check.chats()->found;
  if (found.tally.withSigns(signs) == 0) {
    return nullptr;
  }
  const intake::Collated& batch = check.batch();
  const bool isOfIds = offence == chat::Offence::Header || offence == chat::Offence::LastText;
  return check.addAtSlots(rule, isOfIds ? batch.fields.ids->origin : batch.labels.origin,
                          listOffenders(check.device(), found, signs, offence),
                          {wording.noun, wording.forOne, wording.forSeveral, signs},
                          countMarked(check.device(), found.signs, signs));
}

bool trainsWholeTexts(Inspection& check, const chat::Summary& chats) {
  return chats.stated != chat::Policy::Unknown
             ? chats.stated == chat::Policy::Whole
             : check.holds([](const Census& all) { return chat::showWholeTexts(all.turns); });
}

void weighDeparture(Inspection& check, Finding& finding, bool mayBeDeliberate) {
  const bool isUnsure = mayBeDeliberate || check.chats()->format->family.traits.isPlain;
  finding.severity =
      isUnsure && !check.settings().has(chat::policyOption) ? Severity::Warning : Severity::Error;
}

}  // namespace batchscope::packing
