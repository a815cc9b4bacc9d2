#include "engine/samples/collated_samples.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/index_range.h"
#include "engine/samples/chats.h"

namespace batchscope::samples {

std::vector<NamedTensor> chatBatch() {
  Dice dice(7);
  const Collation batch = flattenChats(anyChats(dice, 12));
  std::vector<NamedTensor> tensors = batch.flatTensors();
  tensors.insert(tensors.end(), {{"cu_seq_lens_q", offsetTensor(batch.offsets)},
                                 {"cu_seq_lens_k", offsetTensor(batch.offsets)}});
  return withSpecialIds(std::move(tensors));
}

std::vector<NamedTensor> padIsEosBatch() {
  Dice dice(5);
  Collation batch = padChats(anyChats(dice, 16), turnEnd, PadSide::Right);
  std::ranges::replace(batch.labels, turnEnd, ignored);
  return withSpecialIds(batch.paddedTensors(), turnEnd);
}

std::vector<NamedTensor> labelLeakBatch() {
  Dice dice(8);
  Collation batch = flattenChats(anyChats(dice, 8));
  // The collator masks the user's words, and forgets the marker that opens their turn.
  for (size_t slot = 0; slot < batch.ids.size(); ++slot) {
    if (batch.ids[slot] == turnStart) {
      batch.labels[slot] = turnStart;
    }
  }
  return withSpecialIds(batch.flatTensors());
}

std::vector<NamedTensor> doubleShiftBatch() {
  Dice dice(9);
  std::vector<Chat> chats = anyChats(dice, 8);
  for (Chat& chat : chats) {
    chat.labels.erase(chat.labels.begin());
    chat.labels.push_back(ignored);
  }
  return withSpecialIds(padChats(chats, padToken, PadSide::Right).paddedTensors());
}

std::vector<NamedTensor> maskLeakBatch() {
  constexpr int64_t leakingSequence = 3;
  Dice dice(12);
  const Collation batch = flattenChats(anyChats(dice, 5));
  const int64_t side = batch.shape[1];
  HostArray<uint8_t> sees(side * side);
  for (int64_t query = 0; query < side; ++query) {
    const int64_t own = stretchAt(batch.offsets, query);
    const int64_t first = batch.offsets[own == leakingSequence ? own - 1 : own];
    for (int64_t key = 0; key < side; ++key) {
      sees[query * side + key] = key >= first && key <= query ? 1 : 0;
    }
  }
  std::vector<NamedTensor> tensors = batch.flatTensors();
  tensors.push_back({"attention_mask", Tensor(DType::Bool, {1, 1, side, side}, sees)});
  return withSpecialIds(std::move(tensors));
}

std::vector<NamedTensor> microBatches() {
  constexpr int faultyBatch = 2;
  Dice dice(14);
  std::vector<NamedTensor> all;
  for (int index = 0; index < 4; ++index) {
    Collation batch = padChats(anyChats(dice, 6), padToken, PadSide::Right);
    if (index == faultyBatch) {
      batch.trainPadding();
    }
    for (const auto& [name, tensor] : batch.paddedTensors()) {
      all.push_back({fmt::format("{}.{}", index, name), tensor});
    }
  }
  return withSpecialIds(std::move(all));
}

std::vector<NamedTensor> longContextBatch() {
  constexpr int64_t tokens = int64_t{1} << 24;
  constexpr int64_t wrongLabel = 10'412'873;
  Dice dice(3);

  const Ids text = anySentences(dice, tokens);
  HostArray<int32_t> ids = narrowedToInt32(std::span(text).first(tokens));
  Ids offsets{0};
  while (offsets.back() < tokens) {
    offsets.push_back(std::min(tokens, offsets.back() + dice.length(40'000, 1, 512, 262'144)));
    ids[offsets.back() - 1] = turnEnd;
  }

  auto labels = HostArray<int32_t>::copyOf(ids);
  for (size_t sequence = 0; sequence + 1 < offsets.size(); ++sequence) {
    labels[offsets[sequence]] = ignored;
  }
  labels[wrongLabel] = padToken;
  return withSpecialIds({{"input_ids", Tensor(DType::Int32, {tokens}, ids)},
                         {"labels", Tensor(DType::Int32, {tokens}, labels)},
                         {"cu_seq_lens_q", offsetTensor(offsets)}});
}

std::vector<NamedTensor> dataSetLengths() {
  Dice dice(21);
  Ids lengths(160);
  std::ranges::generate(lengths, [&dice] { return dice.length(750, 0.85, 24, 4096); });
  return {{"lengths", integerTensor({std::ssize(lengths)}, lengths)}};
}

}  // namespace batchscope::samples
