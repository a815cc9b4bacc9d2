#include "engine/samples/dataset_sample.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/samples/chats.h"

namespace batchscope::samples {
namespace {

std::string lineOfRow(int64_t row) {
  constexpr int64_t rowThatTrainsQuestion = 4217;
  const bool isOfLongSource = row >= 1500 && row < 2300;
  const bool losesStops = row >= 3100 && row < 3260;
  Dice dice(row);
  Chat chat;
  chat.addChatMlTurn("system", systemPrompt(), false);
  for (int64_t questions = dice.between(1, 3); questions > 0; --questions) {
    chat.addChatMlTurn("user", anyQuestion(dice), row == rowThatTrainsQuestion);
    chat.addChatMlTurn(
        "assistant", anySentences(dice, dice.length(isOfLongSource ? 70 : 36, 0.4, 30, 200)), true);
  }
  if (losesStops) {
    std::ranges::replace(chat.labels, chatMlEnd, ignored);
  }
  return fmt::format("{{\"input_ids\":[{}],\"labels\":[{}]}}\n", fmt::join(chat.ids, ","),
                     fmt::join(chat.labels, ","));
}

}  // namespace

Files chatDataset() {
  constexpr int64_t trainingRows = 5000;
  constexpr int64_t validationRows = 300;
  constexpr int64_t sharedRows = 12;
  Files files;
  for (int64_t row = 0; row < trainingRows; ++row) {
    files["train.jsonl"] += lineOfRow(row);
  }
  for (int64_t row = 0; row < validationRows; ++row) {
    files["validation.jsonl"] += lineOfRow(trainingRows - sharedRows + row);
  }
  return files;
}

}  // namespace batchscope::samples
