#include "engine/samples/shards_sample.h"

#include <fmt/format.h>

#include "engine/core/cp_split.h"
#include "engine/formats/safetensors.h"
#include "engine/samples/chats.h"

namespace batchscope::samples {
namespace {

constexpr int64_t shardsOfBatch = 2;

/// Chats as Megatron packs them for context parallelism, with shifted labels.
struct PackedChats {
  explicit PackedChats(const std::vector<Chat>& chats) {
    for (const Chat& chat : chats) {
      const int64_t length = std::ssize(chat.ids);
      for (int64_t place = 0; place < length || place % (2 * shardsOfBatch) != 0; ++place) {
        ids.push_back(place < length ? chat.ids[place] : padToken);
        labels.push_back(place + 1 < length ? chat.labels[place + 1] : ignored);
        positions.push_back(place);
      }
      offsets.push_back(offsets.back() + length);
      paddedOffsets.push_back(std::ssize(ids));
    }
  }

  std::vector<NamedTensor> shard(int64_t index) const {
    const CpSplit split{.cp = shardsOfBatch, .pieces = HostArray<int64_t>::copyOf(paddedOffsets)};
    const auto partOf = [&](const Ids& whole) {
      Ids part;
      for (int64_t slot = 0; slot < split.localWidth(); ++slot) {
        part.push_back(whole[wholeSlotOf(split, index, slot)]);
      }
      return integerTensor({1, split.localWidth()}, part);
    };
    return withSpecialIds({{"tokens", partOf(ids)},
                           {"labels", partOf(labels)},
                           {"position_ids", partOf(positions)},
                           {"cu_seqlens_q", offsetTensor(offsets)},
                           {"cu_seqlens_q_padded", offsetTensor(paddedOffsets)}});
  }

  Ids ids;
  Ids labels;
  Ids positions;
  Ids offsets{0};
  Ids paddedOffsets{0};
};

}  // namespace

Files shardedRun() {
  constexpr int64_t resumedAt = 29;
  Progress unwatched;
  Files files;
  for (int64_t step = 1; step <= 40; ++step) {
    for (int64_t group = 0; group < 2; ++group) {
      Dice dice(2 * (step < resumedAt ? step : step - resumedAt + 1) + group);
      PackedChats batch(anyChats(dice, 4));
      if (step == 17 && group == 1) {
        // The last label of a chunk names a token that only the other rank holds.
        const int64_t seam = batch.paddedOffsets[1] / 4 * 3;
        batch.labels[seam - 1] = batch.ids[seam - 1];
      }
      for (int64_t index = 0; index < shardsOfBatch; ++index) {
        files[fmt::format("step_{}_rank_{}.safetensors", step, shardsOfBatch * group + index)] =
            formats::safetensorsBytesOf(batch.shard(index), unwatched);
      }
    }
  }
  files.erase("step_23_rank_1.safetensors");
  return files;
}

}  // namespace batchscope::samples
