#include "engine/samples/chats.h"

#include <algorithm>

namespace batchscope::samples {

void Chat::addTurn(int64_t speaker, Ids words) {
  words.push_back(turnEnd);
  ids.insert(ids.end(), {turnStart, speaker});
  labels.resize(ids.size(), ignored);
  for (const int64_t word : words) {
    ids.push_back(word);
    labels.push_back(speaker == assistantToken ? word : ignored);
  }
}

void Chat::addChatMlTurn(std::string_view role, Ids words, bool isTrained) {
  ids.insert(ids.end(), {chatMlStart, chatMlToken(role), chatMlToken("\n")});
  labels.resize(ids.size(), ignored);
  words.push_back(chatMlEnd);
  ids.insert(ids.end(), words.begin(), words.end());
  if (isTrained) {
    labels.insert(labels.end(), words.begin(), words.end());
  }
  ids.push_back(chatMlToken("\n"));
  labels.resize(ids.size(), ignored);
}

std::vector<Chat> anyChats(Dice& dice, int64_t count) {
  std::vector<Chat> chats(count);
  for (Chat& chat : chats) {
    for (int64_t turns = dice.between(0, 2) == 0 ? 2 : 1; turns > 0; --turns) {
      chat.addTurn(userToken, anyQuestion(dice));
      chat.addTurn(assistantToken, anySentences(dice, dice.length(24, 0.6, 4, 120)));
    }
  }
  return chats;
}

std::vector<NamedTensor> Collation::tensors() const {
  return {{"input_ids", integerTensor(shape, ids)}, {"labels", integerTensor(shape, labels)}};
}

std::vector<NamedTensor> Collation::paddedTensors() const {
  std::vector<NamedTensor> made = tensors();
  made.push_back({"attention_mask", integerTensor(shape, mask)});
  return made;
}

std::vector<NamedTensor> Collation::flatTensors() const {
  std::vector<NamedTensor> made = tensors();
  made.push_back({"position_ids", integerTensor(shape, positions)});
  return made;
}

void Collation::trainPadding() {
  for (size_t slot = 0; slot < ids.size(); ++slot) {
    if (mask[slot] == 0) {
      labels[slot] = ids[slot];
    }
  }
}

Collation padChats(const std::vector<Chat>& chats, int64_t padId, PadSide side) {
  int64_t width = 0;
  for (const Chat& chat : chats) {
    width = std::max(width, std::ssize(chat.ids));
  }
  const size_t slots = chats.size() * width;
  Collation batch{
      {std::ssize(chats), width}, Ids(slots, padId), Ids(slots, ignored), Ids(slots, 0)};
  for (int64_t row = 0; row < std::ssize(chats); ++row) {
    const Chat& chat = chats[row];
    const int64_t first = row * width + (side == PadSide::Left ? width - std::ssize(chat.ids) : 0);
    std::ranges::copy(chat.ids, batch.ids.begin() + first);
    std::ranges::copy(chat.labels, batch.labels.begin() + first);
    std::fill_n(batch.mask.begin() + first, chat.ids.size(), 1);
  }
  return batch;
}

Collation flattenChats(const std::vector<Chat>& chats) {
  Collation batch{.offsets = {0}};
  for (const Chat& chat : chats) {
    batch.ids.insert(batch.ids.end(), chat.ids.begin(), chat.ids.end());
    batch.labels.insert(batch.labels.end(), chat.labels.begin(), chat.labels.end());
    for (int64_t position = 0; position < std::ssize(chat.ids); ++position) {
      batch.positions.push_back(position);
    }
    batch.offsets.push_back(std::ssize(batch.ids));
  }
  batch.shape = {1, std::ssize(batch.ids)};
  return batch;
}

std::vector<NamedTensor> withSpecialIds(std::vector<NamedTensor> tensors, int64_t padId) {
  tensors.insert(tensors.end(), {setting("pad_token_id", padId), setting("eos_token_id", turnEnd),
                                 setting("bos_token_id", turnStart)});
  return tensors;
}

}  // namespace batchscope::samples
