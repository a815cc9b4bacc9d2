#include "engine/samples/chatml_samples.h"

#include "engine/samples/chats.h"

namespace batchscope::samples {
namespace {

void addChatMlTurn(Chat& chat, std::string_view role, const Ids& words) {
  chat.ids.insert(chat.ids.end(), {chatMlStart, chatMlToken(role), chatMlToken("\n")});
  if (role == "assistant" && chat.labels.empty()) {
    chat.labels.resize(chat.ids.size(), ignored);
  }
  chat.ids.insert(chat.ids.end(), words.begin(), words.end());
  chat.ids.insert(chat.ids.end(), {chatMlEnd, chatMlToken("\n")});
}

}  // namespace

std::vector<NamedTensor> promptTrainedBatch() {
  Dice dice(21);
  std::vector<Chat> chats;
  for (const int64_t questions : {2, 1, 1, 2, 1, 1}) {
    Chat& chat = chats.emplace_back();
    addChatMlTurn(chat, "system", systemPrompt());
    for (int64_t question = 0; question < questions; ++question) {
      addChatMlTurn(chat, "user", anyQuestion(dice));
      addChatMlTurn(chat, "assistant", anySentences(dice, dice.length(12, 0.4, 4, 30)));
    }
    chat.labels.insert(chat.labels.end(), chat.ids.begin() + std::ssize(chat.labels),
                       chat.ids.end());
  }
  std::vector<NamedTensor> tensors = padChats(chats, padToken, PadSide::Right).paddedTensors();
  tensors.insert(tensors.end(),
                 {setting("pad_token_id", padToken), setting("eos_token_id", chatMlEnd)});
  return tensors;
}

}  // namespace batchscope::samples
