#include "engine/samples/run_sample.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/formats/safetensors.h"
#include "engine/samples/chats.h"

namespace batchscope::samples {
namespace {

constexpr int64_t firstStep = 3940;
constexpr int64_t lastStep = 4059;
constexpr int64_t ranksOfRun = 4;

std::vector<NamedTensor> batchAt(int64_t step, int64_t rank) {
  Dice dice(step * ranksOfRun + rank);
  std::vector<Chat> chats = anyChats(dice, 8);
  if (step >= 3990) {
    chats.front().addTurn(userToken, anySentences(dice, std::min<int64_t>(4 * (step - 3989), 120)));
    chats.front().addTurn(assistantToken, anySentences(dice, 8));
  }
  Collation batch = padChats(chats, padToken, PadSide::Right);
  if (step == 4012 && rank == 2) {
    batch.trainPadding();
  }
  if (rank == 1 && step >= 3961 && step < 3967) {
    std::ranges::replace(batch.labels, turnEnd, ignored);
  }
  std::vector<NamedTensor> tensors = batch.paddedTensors();
  tensors.insert(tensors.end(),
                 {setting("pad_token_id", padToken), setting("eos_token_id", turnEnd)});
  return tensors;
}

}  // namespace

Files trainingRun() {
  Progress unwatched;
  Files files;
  for (int64_t step = firstStep; step <= lastStep; ++step) {
    for (int64_t rank = 0; rank < ranksOfRun; ++rank) {
      files[fmt::format("step_{}/rank_{}.safetensors", step, rank)] =
          formats::safetensorsBytesOf(batchAt(step, rank), unwatched);
    }
  }
  std::string& last = files.rbegin()->second;
  last.resize(last.size() / 2);
  return files;
}

}  // namespace batchscope::samples
