#include "engine/samples/chatml_samples.h"

#include <algorithm>

#include "engine/samples/chats.h"

namespace batchscope::samples {

std::vector<NamedTensor> promptTrainedBatch() {
  Dice dice(21);
  std::vector<Chat> chats;
  for (const int64_t questions : {2, 1, 1, 2, 1, 1}) {
    Chat& chat = chats.emplace_back();
    chat.addChatMlTurn("system", systemPrompt(), false);
    for (int64_t question = 0; question < questions; ++question) {
      chat.addChatMlTurn("user", anyQuestion(dice), false);
      chat.addChatMlTurn("assistant", anySentences(dice, dice.length(12, 0.4, 4, 30)), true);
    }
    // The fault is that everything from the first answer on is trained.
    const auto answer =
        std::ranges::find_if(chat.labels, [](int64_t label) { return label != ignored; });
    std::copy(chat.ids.begin() + (answer - chat.labels.begin()), chat.ids.end(), answer);
  }
  std::vector<NamedTensor> tensors = padChats(chats, padToken, PadSide::Right).paddedTensors();
  tensors.insert(tensors.end(),
                 {setting("pad_token_id", padToken), setting("eos_token_id", chatMlEnd)});
  return tensors;
}

}  // namespace batchscope::samples
