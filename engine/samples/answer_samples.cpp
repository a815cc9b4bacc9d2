#include "engine/samples/answer_samples.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/samples/chats.h"

namespace batchscope::samples {
namespace {

/// Returns a user's turn, followed by the opening of the assistant's.
Chat anyOpenPrompt(Dice& dice) {
  Ids words = anySentences(dice, dice.between(12, 36));
  std::ranges::copy(anyQuestion(dice), std::back_inserter(words));
  Chat prompt;
  prompt.addTurn(userToken, words);
  prompt.ids.insert(prompt.ids.end(), {turnStart, assistantToken});
  return prompt;
}

Chat anyAnswerAfter(Dice& dice, Ids opening, int64_t least, int64_t most) {
  std::ranges::copy(anySentences(dice, dice.between(least, most)), std::back_inserter(opening));
  opening.push_back(turnEnd);
  return {opening};
}

void addPaddedPart(std::vector<NamedTensor>& tensors, const std::string& idsName,
                   const std::string& maskName, const Collation& part) {
  tensors.insert(tensors.end(), {{idsName, integerTensor(part.shape, part.ids)},
                                 {maskName, integerTensor(part.shape, part.mask)}});
}

/// Draws a group's rewards, and scales them to mean 0 and deviation 1, as GRPO does.
std::vector<float> anyAdvantages(Dice& dice, int64_t count) {
  std::vector<double> rewards(count);
  std::ranges::generate(rewards, [&dice] { return dice.uniform(); });
  const auto size = static_cast<double>(count);
  const double mean = std::accumulate(rewards.begin(), rewards.end(), 0.0) / size;
  double squares = 0;
  for (const double reward : rewards) {
    squares += (reward - mean) * (reward - mean);
  }
  std::vector<float> advantages(count);
  std::ranges::transform(rewards, advantages.begin(), [&](double reward) {
    return static_cast<float>((reward - mean) / std::sqrt(squares / (size - 1)));
  });
  return advantages;
}

Tensor realsTensor(Shape shape, const std::vector<float>& values) {
  return {DType::Float32, std::move(shape), HostArray<float>::copyOf(values)};
}

}  // namespace

std::vector<NamedTensor> pairBatch() {
  Dice dice(31);
  std::vector<Chat> prompts;
  std::vector<Chat> chosen;
  std::vector<Chat> rejected;
  for (int pair = 0; pair < 6; ++pair) {
    prompts.push_back(anyOpenPrompt(dice));
    // Every other pair opens with the same sentence, and so parts only after its prompt.
    const Ids opening = anySentences(dice, pair % 2);
    chosen.push_back(anyAnswerAfter(dice, opening, 20, 44));
    rejected.push_back(anyAnswerAfter(dice, opening, 6, 30));
  }
  std::vector<NamedTensor> tensors;
  addPaddedPart(tensors, "prompt_input_ids", "prompt_attention_mask",
                padChats(prompts, padToken, PadSide::Left));
  addPaddedPart(tensors, "chosen_input_ids", "chosen_attention_mask",
                padChats(chosen, padToken, PadSide::Right));
  addPaddedPart(tensors, "rejected_input_ids", "rejected_attention_mask",
                padChats(rejected, padToken, PadSide::Right));
  return withSpecialIds(std::move(tensors));
}

std::vector<NamedTensor> rolloutBatch() {
  constexpr int64_t groupSize = 4;
  constexpr int64_t spikeRow = 2;
  constexpr int64_t spikeColumn = 11;
  Dice dice(33);
  std::vector<Chat> prompts;
  std::vector<Chat> completions;
  std::vector<float> advantages;
  for (int group = 0; group < 3; ++group) {
    prompts.insert(prompts.end(), groupSize, anyOpenPrompt(dice));
    std::generate_n(std::back_inserter(completions), groupSize,
                    [&dice] { return anyAnswerAfter(dice, {}, 14, 30); });
    std::ranges::copy(anyAdvantages(dice, groupSize), std::back_inserter(advantages));
  }
  // The sampler once drew a word that has no place in the sentence.
  completions[spikeRow].ids[spikeColumn] = anyPictureQuestion(dice).front();
  const Collation padded = padChats(completions, padToken, PadSide::Right);

  std::vector<float> logps(padded.ids.size());
  std::ranges::transform(padded.mask, logps.begin(), [&dice](int64_t isReal) {
    const double draw = dice.uniform();
    return isReal != 0 ? static_cast<float>(-0.02 - 3.5 * draw * draw * draw) : 0.0F;
  });
  logps[spikeRow * padded.shape[1] + spikeColumn] = -13.8F;

  std::vector<NamedTensor> tensors;
  addPaddedPart(tensors, "prompt_ids", "prompt_mask", padChats(prompts, padToken, PadSide::Left));
  addPaddedPart(tensors, "completion_ids", "completion_mask", padded);
  tensors.insert(tensors.end(), {{"advantages", realsTensor({std::ssize(advantages)}, advantages)},
                                 {"old_per_token_logps", realsTensor(padded.shape, logps)}});
  return withSpecialIds(std::move(tensors));
}

}  // namespace batchscope::samples
