#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "engine/positions/variant.h"
#include "kernels/positions/segments.h"

namespace batchscope::positions {

enum class FrequencyPattern : uint8_t { Chunked, Interleaved, Ernie };

/// See resources/mrope_models.yaml.
struct Model {
  std::string name;
  std::vector<std::string> types;
  SpecialIds ids;
  bool splitsFrames = false;
  int64_t mergeSize = 2;
  int64_t temporalMerge = 1;
  /// It counts the positions for each second, and is 0 unless the model is timed.
  int64_t rate = 0;
  std::string rateKey;
  int64_t unsetRate = 0;
  std::array<int64_t, 3> section{};
  FrequencyPattern pattern = FrequencyPattern::Chunked;
  std::vector<const Variant*> variants;
  bool isFractional = false;

  bool isTimed() const { return rate > 0; }

  /// Returns whether it is one of the omni models, whose videos may hold audio.
  bool hearsVideos() const { return variants.front()->name == "omni"; }

  /// Returns the id that stands for a video's patches.
  int64_t videoId() const { return ids.video.given ? ids.video.value : ids.image.value; }

  /// Returns `t`, `h` or `w` for each rotary frequency, the fastest first.
  std::string frequencyAxes() const;
};

const std::vector<Model>& modelPresets();

std::span<const std::string_view> modelNames();

/// Throws Error, listing the models, for an unknown name.
const Model& modelNamed(std::string_view name);

/// Returns the model with this `model_type` of a config.json, or null for an unknown type.
const Model* modelOfType(std::string_view type);

/// Returns a clause that says why no Model can describe a `model_type` that has M-RoPE, or else an
/// empty text.
std::string_view whyTypeIsUnsupported(std::string_view type);

}  // namespace batchscope::positions
