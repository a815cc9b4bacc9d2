#include "engine/pixels/normalisation.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <stdexcept>
#include <vector>

#include <fmt/ranges.h>

namespace batchscope::pixels {

ChannelRanges emptyRanges() {
  return {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

void widen(ChannelRanges& ranges, const ChannelRanges& other) {
  for (int channel = 0; channel < 3; ++channel) {
    ranges.least[channel] = std::min(ranges.least[channel], other.least[channel]);
    ranges.most[channel] = std::max(ranges.most[channel], other.most[channel]);
  }
}

bool isOneColour(const ChannelRanges& ranges) {
  return std::ranges::equal(ranges.least, ranges.most);
}

bool isAllZero(const ChannelRanges& ranges) {
  return leastOf(ranges) == 0 && mostOf(ranges) == 0;
}

double leastOf(const ChannelRanges& ranges) {
  return std::ranges::min(ranges.least);
}

double mostOf(const ChannelRanges& ranges) {
  return std::ranges::max(ranges.most);
}

Normalisation Normalisation::spanning(double least, double most) {
  const double deviation = most > least ? 1 / (most - least) : 1;
  const double mean = most > least ? -least * deviation : 0.5 - least;
  return {{}, {mean, mean, mean}, {deviation, deviation, deviation}};
}

Levels Normalisation::levels() const {
  Levels levels{};
  for (size_t channel = 0; channel < 3; ++channel) {
    levels.scale[channel] = static_cast<float>(255 * deviation.at(channel));
    levels.offset[channel] = static_cast<float>(255 * mean.at(channel));
  }
  return levels;
}

ChannelRanges Normalisation::levelsOf(const ChannelRanges& stored) const {
  const auto [scale, offset] = levels();
  ChannelRanges ranges{};
  for (int channel = 0; channel < 3; ++channel) {
    ranges.least[channel] = stored.least[channel] * scale[channel] + offset[channel];
    ranges.most[channel] = stored.most[channel] * scale[channel] + offset[channel];
  }
  return ranges;
}

bool Normalisation::holds(const ChannelRanges& stored) const {
  const ChannelRanges ranges = levelsOf(stored);
  return leastOf(ranges) >= -1 && mostOf(ranges) <= 256;
}

bool Normalisation::made(const ChannelRanges& stored) const {
  const auto isWhole = [](float level) { return std::abs(level - std::round(level)) < 0.002F; };
  const ChannelRanges ranges = levelsOf(stored);
  return holds(stored) && std::ranges::all_of(ranges.least, isWhole) &&
         std::ranges::all_of(ranges.most, isWhole);
}

std::string Normalisation::text() const {
  if (name == "none" || name == "bytes") {
    return name == "none" ? "levels from 0 to 1" : "levels from 0 to 255";
  }
  if (name == "clip" || name == "imagenet") {
    return fmt::format("{}'s mean and deviation", name == "clip" ? "CLIP" : "ImageNet");
  }
  const auto textOf = [](const std::array<double, 3>& values) {
    return values[0] == values[1] && values[1] == values[2]
               ? fmt::format("{:.3g}", values[0])
               : fmt::format("({:.3g})", fmt::join(values, ", "));
  };
  return fmt::format("the mean {} and the deviation {}", textOf(mean), textOf(deviation));
}

std::span<const Normalisation> usualNormalisations() {
  static constexpr std::array<Normalisation, 5> usual{{
      {"none"},
      {"half", {0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}},
      {"clip", {0.48145466, 0.4578275, 0.40821073}, {0.26862954, 0.26130258, 0.27577711}},
      {"imagenet", {0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}},
      {"bytes", {}, {1.0 / 255, 1.0 / 255, 1.0 / 255}},
  }};
  return usual;
}

const Normalisation& normalisationNamed(std::string_view name) {
  const auto found = std::ranges::find(usualNormalisations(), name, &Normalisation::name);
  if (found == usualNormalisations().end()) {
    throw std::logic_error("an image model names an unknown normalisation");
  }
  return *found;
}

const Normalisation* likeliestNormalisation(const ChannelRanges& stored,
                                            const Normalisation* preferred) {
  std::vector<const Normalisation*> candidates(preferred != nullptr ? 1 : 0, preferred);
  for (const Normalisation& usual : usualNormalisations()) {
    candidates.push_back(&usual);
  }
  for (const auto test : {&Normalisation::made, &Normalisation::holds}) {
    for (const Normalisation* candidate : candidates) {
      // The normalisation "bytes" holds small values too, but would make a black picture of them.
      if ((candidate->*test)(stored) && (candidate->name != "bytes" || mostOf(stored) > 3)) {
        return candidate;
      }
    }
  }
  return nullptr;
}

}  // namespace batchscope::pixels
