#pragma once

// What a chat template shows when it is read as text. It is never run.

#include "engine/chat/family.h"
#include "engine/tokenizer/load.h"

namespace batchscope::chat {

bool isTemplateOf(const Family& family, std::string_view text);

/// Returns whether the template spells out a header of the family's assistant. Some models take a
/// family's markers, and give their assistant another name.
bool namesAssistant(const Family& family, std::string_view text);

/// Returns whether the model's template writes BOS, by its name or by its text, or the family's own
/// start.
bool writesStart(const tokenizer::LoadedTokenizer& loaded, const Family& family);

/// Returns whether the template may put something after a stop that its family does not. Some
/// models' own templates do, and their chats are then no fault.
bool mayWriteOtherGaps(const Family& family, std::string_view text);

}  // namespace batchscope::chat
