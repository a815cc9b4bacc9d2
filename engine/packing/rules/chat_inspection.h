#pragma once

// What the families of rules on chats have in common.

#include "engine/chat/summary.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/rules/inspection.h"

namespace batchscope::packing {

/// Says whether a check that ends early lists the rules on chats as not checked.
bool mayApplyToChats(const intake::Batch& stored, const intake::Collated& batch);

/// Returns whether the batch has chats. If it has none and may have, the rules are skipped.
bool canJudgeForm(Inspection& check, const RuleList& rules);

/// Returns whether the batch has chats whose turns are sure, and labels to hold against them.
bool canJudgeMask(Inspection& check, const RuleList& rules);

/// Adds a finding that counts the turns with any of these chat::TurnSign. Returns null, and adds
/// nothing, if there are none.
Finding* addAtTurns(Inspection& check, const Rule& rule, uint32_t signs, chat::Offence offence,
                    const Wording& wording);

/// Returns whether the chats are meant to be trained as whole texts, or show that they are.
bool trainsWholeTexts(Inspection& check, const chat::Summary& chats);

/// Returns whether turns with these signs are a habit of the whole. Their finding then stands for
/// related findings too, which are left out.
template <uint32_t Signs>
bool areUsual(Inspection& check) {
  return check.holds([](const Census& all) { return all.isHabit(all.turns.withSigns(Signs)); });
}

/// Gives a finding about the mask its severity. What may be deliberate is a warning, and so is all
/// that rests on plain markers, unless --trains says what is meant.
void weighDeparture(Inspection& check, Finding& finding, bool mayBeDeliberate);

}  // namespace batchscope::packing
