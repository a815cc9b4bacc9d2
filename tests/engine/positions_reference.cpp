#include "tests/engine/positions_reference.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace batchscope::test {
namespace {

/// A letter for each token: t for text, i for image and v for video.
std::string kindsOfTokens(const ReferencePrompt& prompt, const std::vector<int64_t>& slots) {
  const ReferenceModel& model = prompt.model;
  std::string kinds;
  int64_t openVideos = 0;
  for (const int64_t slot : slots) {
    const int64_t id = prompt.ids[slot];
    openVideos += id == model.videoStart ? 1 : 0;
    openVideos -= id == model.videoEnd ? 1 : 0;
    if (id == model.image) {
      kinds += model.video == ReferenceModel::none && openVideos > 0 ? 'v' : 'i';
    } else {
      kinds += id == model.video ? 'v' : 't';
    }
  }
  return kinds;
}

class SerialWalk {
 public:
  SerialWalk(const ReferencePrompt& prompt, std::string variant)
      : prompt_(prompt), model_(prompt.model), variant_(std::move(variant)) {
    const int64_t merge = model_.merge;
    for (const auto& [t, h, w] : prompt.images) {
      images_.push_back({t, h / merge, w / merge});
    }
    for (size_t video = 0; video < prompt.videos.size(); ++video) {
      const auto [t, h, w] = prompt.videos[video];
      const Block block{model_.hasFrames ? 1 : t / model_.temporalMerge, h / merge, w / merge,
                        model_.rate > 0, secondsAt(video)};
      videos_.insert(videos_.end(), model_.hasFrames ? t : 1, block);
    }
  }

  std::vector<TokenPosition> nextSequence(const std::string& kinds) {
    std::vector<TokenPosition> positions;
    double p = 0;
    while (positions.size() < kinds.size()) {
      const size_t token = positions.size();
      if (kinds[token] == 't') {
        const size_t end = std::min(kinds.find_first_not_of('t', token), kinds.size());
        const bool isConstant = variant_ == "tgi-kernel" && end < kinds.size();
        for (size_t k = 0; k < end - token; ++k) {
          const double value = isConstant ? p : p + static_cast<double>(k);
          positions.push_back({value, value, value});
        }
        p += static_cast<double>(end - token);
        continue;
      }
      std::deque<Block>& blocks = kinds[token] == 'i' ? images_ : videos_;
      const Block block = blocks.at(0);
      blocks.pop_front();
      for (int64_t k = 0; k < block.t * block.h * block.w; ++k) {
        positions.push_back(positionIn(block, p, k));
      }
      p += advanceOver(block);
      ++visionSegments_;
    }
    return positions;
  }

 private:
  struct Block {
    int64_t t = 1;
    int64_t h = 1;
    int64_t w = 1;
    bool isTimed = false;
    float seconds = 1;
  };

  float secondsAt(size_t entry) const {
    return entry < prompt_.seconds.size() ? prompt_.seconds[entry] : 1;
  }

  double timeOf(const Block& block, int64_t step) const {
    const auto i = static_cast<double>(step);
    const auto rate = static_cast<double>(model_.rate);
    const double seconds = block.seconds;
    if (!block.isTimed) {
      return i;
    }
    if (variant_ == "vllm") {
      return std::floor(i * (seconds * rate));
    }
    if (variant_ == "hf-4.57" || variant_ == "hf-5.17") {
      return i * std::floor(seconds) * rate;
    }
    if (variant_ == "hf-5.27") {
      const float interval = static_cast<float>(rate) * block.seconds;
      return std::floor(static_cast<float>(i) * interval);
    }
    const float product = static_cast<float>(i) * block.seconds * static_cast<float>(rate);
    return model_.name == "qwen3-omni" ? product : std::floor(product);
  }

  TokenPosition positionIn(const Block& block, double p, int64_t k) const {
    const auto past = [p](int64_t steps) { return p + static_cast<double>(steps); };
    if (variant_ == "hf-5.3") {
      const double seconds = secondsAt(visionSegments_);
      const double scale =
          model_.rate > 0 ? std::floor(seconds) * static_cast<double>(model_.rate) : 1;
      return {p * scale, past(k / (block.w * block.t)), past(k % block.w)};
    }
    return {p + timeOf(block, k / (block.h * block.w)), past(k / block.w % block.h),
            past(k % block.w)};
  }

  double advanceOver(const Block& block) const {
    const auto spatial = static_cast<double>(std::max(block.h, block.w));
    if (variant_ == "hf-5.3" || variant_ == "hf-5.17") {
      return spatial;
    }
    if (variant_.starts_with("tgi") && !images_.empty()) {
      return static_cast<double>(block.w);
    }
    return std::max(timeOf(block, block.t - 1) + 1, spatial);
  }

  const ReferencePrompt& prompt_;
  const ReferenceModel& model_;
  std::string variant_;
  std::deque<Block> images_;
  std::deque<Block> videos_;
  size_t visionSegments_ = 0;
};

}  // namespace

const std::vector<ReferenceModel>& ReferenceModel::all() {
  static const std::vector<ReferenceModel> models{
      {.name = "qwen2-vl"},
      {.name = "qwen2.5-vl", .rate = 2},
      {.name = "qwen3-vl", .hasFrames = true},
      {"qwen3.5", 248053, 248054, 248056, 248057, none, none, true},
      {"cohere-compass", 255028, 255029, 255031, 255032, none, none, true},
      {"cosmos3-edge", 20, 21, 19, 18, none, none, true},
      {"glm-4v", 151339, 151340, 151343, none, 151341, 151342, true},
      {"ernie-4.5-vl", 101304, 101305, 100295, 103367, 101306, 101307, false, 0, 2},
      {"paddleocr-vl", 101305, 101306, 100295, 100296},
      {.name = "qwen2.5-omni", .rate = 25},
      {.name = "qwen3-omni", .rate = 13}};
  return models;
}

std::vector<std::string> ReferenceModel::variants() const {
  if (isOmni()) {
    return {"omni"};
  }
  std::vector<std::string> names{"hf-4.51", "hf-4.57", "hf-5.3", "hf-5.17", "hf-5.27", "vllm"};
  if (name == "qwen2-vl" || name == "qwen2.5-vl") {
    names.insert(names.end(), {"tgi", "tgi-kernel"});
  }
  return names;
}

ReferencePositions referencePositions(const ReferencePrompt& prompt, const std::string& variant) {
  const bool isVersion4 = variant.starts_with("hf-4");
  const bool padsWithOne = isVersion4 || prompt.model.name == "qwen2.5-omni";
  const int64_t slotCount = prompt.rows * prompt.width;
  ReferencePositions result{.ids = std::vector<double>(4 * slotCount, padsWithOne ? 1 : 0)};
  SerialWalk walk(prompt, variant);
  for (const std::vector<int64_t>& slots : prompt.sequences) {
    const std::vector<TokenPosition> positions = walk.nextSequence(kindsOfTokens(prompt, slots));
    double end = 0;
    for (size_t token = 0; token < slots.size(); ++token) {
      result.ofTokens.push_back(positions[token]);
      result.ids[slots[token]] = static_cast<double>(token);
      for (int64_t axis = 0; axis < 3; ++axis) {
        result.ids[(axis + 1) * slotCount + slots[token]] = positions[token].at(axis);
      }
      end = std::max(end, std::ranges::max(positions[token]) + 1);
    }
    const int64_t base = isVersion4 && !prompt.isPacked ? prompt.width : std::ssize(slots);
    result.deltas.push_back(end - static_cast<double>(base));
  }
  return result;
}

std::vector<std::string> referenceSameAs(const ReferencePrompt& prompt,
                                         const std::string& variant) {
  const bool suitsTgi = prompt.sequences.size() == 1 && prompt.videos.empty();
  const std::vector<TokenPosition> own = referencePositions(prompt, variant).ofTokens;
  std::vector<std::string> same = prompt.model.variants();
  std::erase_if(same, [&](const std::string& other) {
    return (other.starts_with("tgi") && !suitsTgi) ||
           referencePositions(prompt, other).ofTokens != own;
  });
  return same;
}

}  // namespace batchscope::test
