#pragma once

// Conversations, and the collators that the samples put them through.

#include <string>
#include <vector>

#include "engine/core/tensor.h"
#include "engine/samples/vocabulary.h"

namespace batchscope::samples {

inline constexpr int64_t ignored = -100;

/// A conversation in which only the assistant's words, and the end of its turn, are trained.
struct Chat {
  Ids ids;
  Ids labels;

  void addTurn(int64_t speaker, Ids words);
};

/// Questions and answers, some of several turns.
std::vector<Chat> anyChats(Dice& dice, int64_t count);

Tensor integerTensor(Shape shape, const Ids& values);
Tensor offsetTensor(const Ids& offsets);

NamedTensor setting(std::string name, int64_t value);

/// The tensors of a batch while it is being made.
struct Collation {
  Shape shape;
  Ids ids;
  Ids labels;
  Ids mask;
  Ids positions;
  Ids offsets;

  /// input_ids and labels.
  std::vector<NamedTensor> tensors() const;

  NamedTensor maskTensor() const { return {"attention_mask", integerTensor(shape, mask)}; }

  NamedTensor positionTensor() const { return {"position_ids", integerTensor(shape, positions)}; }
};

enum class PadSide : uint8_t { Left, Right };

Collation padChats(const std::vector<Chat>& chats, int64_t padId, PadSide side);

/// In one row, end to end.
Collation flattenChats(const std::vector<Chat>& chats);

}  // namespace batchscope::samples
