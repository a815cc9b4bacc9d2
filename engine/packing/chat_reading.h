#pragma once

#include <optional>

#include "engine/chat/chats.h"
#include "engine/intake/collated.h"

namespace batchscope::packing {

/// What a tokenizer shows of a collated batch.
struct ChatReading {
  Buffer<const uint8_t> marks;  ///< Each slot has a chat::TokenMark, unless the text was not read.
  std::optional<chat::Chats> chats;
  /// It is set if the positions show that the batch goes on with a text that another rank holds.
  bool isSlice = false;
  std::vector<chat::Sighted> sighted;
};

/// Returns whether a batch has a tokenizer, and is of a kind whose ids may be chats.
bool mayHoldChats(const intake::Batch& stored, const intake::Collated& batch);

/// Returns whether --chat or --trains says that a batch holds chats.
bool areChatsStated(const Settings& settings);

/// Reads the chats of a batch, in steps that can share their waits for the device with other work.
/// It reads nothing of a batch that cannot hold chats, or of a lone shard, whose text has gaps.
class ChatSearch {
 public:
  ChatSearch(Device& device, const intake::Batch& stored, const intake::Collated& batch);

  /// Takes the next step ahead of `finish`, and does not wait for its result.
  void matchMarkers();

  ChatReading finish();

 private:
  bool goesOnFromElsewhere() const;

  Device& device_;
  const intake::Batch& stored_;
  const intake::Collated& batch_;
  std::optional<chat::MarkerSearch> markers_;
  Fetch<int64_t> firstPosition_;
  Fetch<int64_t> firstRealSlot_;
};

}  // namespace batchscope::packing
