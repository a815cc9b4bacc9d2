#pragma once

// Conversations, and the collators that the samples put them through.

#include <string_view>
#include <vector>

#include "engine/samples/made_tensors.h"
#include "engine/samples/vocabulary.h"

namespace batchscope::samples {

inline constexpr int64_t ignored = -100;

/// A conversation in which only the assistant's words, and the end of its turn, are trained.
struct Chat {
  Ids ids;
  Ids labels;

  void addTurn(int64_t speaker, Ids words);

  /// Adds a turn in the markers of ChatML. If it is trained, then its words and its end are.
  void addChatMlTurn(std::string_view role, Ids words, bool isTrained);
};

/// Returns chats of questions and answers, some of which have several rounds.
std::vector<Chat> anyChats(Dice& dice, int64_t count);

/// The tensors of a batch while it is being made.
struct Collation {
  Shape shape;
  Ids ids;
  Ids labels;
  Ids mask;
  Ids positions;
  Ids offsets;

  /// Returns input_ids and labels.
  std::vector<NamedTensor> tensors() const;

  /// Returns input_ids, labels and attention_mask.
  std::vector<NamedTensor> paddedTensors() const;

  /// Returns input_ids, labels and position_ids.
  std::vector<NamedTensor> flatTensors() const;

  /// Plants a common fault of collators, by padding the labels with the pad id too.
  void trainPadding();
};

enum class PadSide : uint8_t { Left, Right };

Collation padChats(const std::vector<Chat>& chats, int64_t padId, PadSide side);

/// Puts the chats end to end in one row.
Collation flattenChats(const std::vector<Chat>& chats);

/// Adds the ids of padding, EOS and BOS as settings.
std::vector<NamedTensor> withSpecialIds(std::vector<NamedTensor> tensors, int64_t padId = padToken);

}  // namespace batchscope::samples
