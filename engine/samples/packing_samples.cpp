#include "engine/samples/packing_samples.h"

#include <algorithm>
#include <bit>

#include "engine/samples/chats.h"

namespace batchscope::samples {
namespace {

constexpr int64_t hiddenSize = 256;

void appendVector(std::vector<uint16_t>& bfloats, Dice& dice, double norm) {
  const double deviation = norm / std::sqrt(hiddenSize);
  for (int64_t channel = 0; channel < hiddenSize; ++channel) {
    const auto value = static_cast<float>(deviation * dice.bell());
    bfloats.push_back(static_cast<uint16_t>(std::bit_cast<uint32_t>(value) >> 16U));
  }
}

/// Returns made-up embeddings, in which an id has the same vector wherever it stands.
Tensor embeddingsOf(const Tensor& ids) {
  Progress unwatched;
  std::vector<uint16_t> bfloats;
  const auto values = ids.bytes(unwatched).as<int64_t>();
  for (const int64_t id : values) {
    Dice dice(id);
    appendVector(bfloats, dice, id < firstWord ? 0.5 : 1 + 0.1 * dice.bell());
  }
  Shape shape = ids.shape();
  shape.push_back(hiddenSize);
  return {DType::BFloat16, shape, HostArray<uint16_t>::copyOf(bfloats)};
}

/// Returns audio frames whose norms swell and fade with the speech, and start and end in silence.
Tensor audioFrames(Dice& dice, const Ids& lengths) {
  std::vector<uint16_t> bfloats;
  for (const int64_t length : lengths) {
    const double loudness = 1.1 + 0.7 * dice.uniform();
    const double pace = 0.1 + 0.1 * dice.uniform();
    for (int64_t frame = 0; frame < length; ++frame) {
      const double onset =
          std::min(1.0, static_cast<double>(std::min(frame, length - 1 - frame)) / 6);
      const double swell = 0.8 + 0.2 * std::sin(pace * static_cast<double>(frame));
      appendVector(bfloats, dice, 1.2 + loudness * onset * swell);
    }
  }
  return {DType::BFloat16,
          {std::ssize(bfloats) / hiddenSize, hiddenSize},
          HostArray<uint16_t>::copyOf(bfloats)};
}

}  // namespace

std::vector<NamedTensor> speechBatch() {
  constexpr double framesPerSecond = 12.5;
  constexpr double wordsPerSecond = 2.8;

  Dice dice(11);
  std::vector<Chat> chats(32);
  Ids frameCounts;
  for (Chat& chat : chats) {
    const int64_t frames = dice.length(8 * framesPerSecond, 0.6, 20, 375);
    const double words = static_cast<double>(frames) / framesPerSecond * wordsPerSecond;
    frameCounts.push_back(frames);
    Ids prompt = anyTranscriptionRequest(dice);
    prompt.push_back(audioToken);
    chat.addTurn(userToken, prompt);
    chat.addTurn(assistantToken, anySentences(dice, dice.length(words, 0.15, 2, 120)));
  }

  std::vector<NamedTensor> tensors = padChats(chats, padToken, PadSide::Left).tensors();
  tensors.insert(tensors.end(),
                 {{"text_embs", embeddingsOf(tensors.front().tensor)},
                  {"audio_embs", audioFrames(dice, frameCounts)},
                  {"audio_emb_lens", integerTensor({std::ssize(frameCounts)}, frameCounts)},
                  setting("pad_token_id", padToken),
                  setting("audio_token_id", audioToken),
                  setting("cp_size", 2),
                  setting("token_alignment", 16)});
  return tensors;
}

std::vector<NamedTensor> tinyBatch() {
  return {{"input_ids", integerTensor({2, 6}, {7, 100, 1, 2, 100, 1, 0, 0, 3, 100, 4, 5})},
          {"loss_mask", integerTensor({2, 6}, {0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1})},
          {"replacement_lens", integerTensor({3}, {4, 3, 2})},
          setting("pad_token_id", 0),
          setting("placeholder_id", 100),
          setting("cp_size", 2)};
}

}  // namespace batchscope::samples
