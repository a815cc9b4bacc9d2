#include "engine/tokenizer/image_facts.h"

#include <algorithm>
#include <cmath>

namespace batchscope::tokenizer {
namespace {

std::optional<double> realIn(const formats::Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) {
    return static_cast<double>(*whole);
  }
  const auto* real = std::get_if<double>(&value);
  return real != nullptr && std::isfinite(*real) ? std::optional(*real) : std::nullopt;
}

/// Returns the three numbers under a key that holds three, or one for all. Else it returns none.
std::vector<double> channelsAt(const formats::Value& processor, std::string_view key) {
  const formats::Value value = formats::valueAt(processor, key);
  const auto* list = formats::as<formats::List>(value);
  std::vector<double> channels;
  for (const formats::Value& item : list != nullptr ? *list : formats::List(3, value)) {
    if (const std::optional<double> number = realIn(item)) {
      channels.push_back(*number);
    }
  }
  return channels.size() == 3 ? channels : std::vector<double>();
}

int64_t firstSizeAmong(std::initializer_list<formats::Value> values) {
  for (const formats::Value& value : values) {
    if (const auto* size = std::get_if<int64_t>(&value);
        size != nullptr && *size > 0 && *size <= INT32_MAX) {
      return *size;
    }
  }
  return 0;
}

}  // namespace

ImageFacts imageFactsOf(const formats::Value& config, const formats::Value& processor) {
  using formats::valueAt;
  const formats::Value vision = valueAt(config, "vision_config");
  ImageFacts facts{.encoderType = formats::textAt(vision, "model_type"),
                   .patchSize = firstSizeAmong(
                       {valueAt(vision, "patch_size"), valueAt(processor, "patch_size")}),
                   .mergeSize = firstSizeAmong({valueAt(config, "spatial_merge_size"),
                                                valueAt(vision, "spatial_merge_size"),
                                                valueAt(processor, "merge_size")})};
  const auto isOff = [&processor](const char* key) {
    return valueAt(processor, key) == formats::Value(false);
  };
  const bool normalises = !isOff("do_normalize");
  std::vector<double> mean =
      normalises ? channelsAt(processor, "image_mean") : std::vector{0.0, 0.0, 0.0};
  std::vector<double> deviation =
      normalises ? channelsAt(processor, "image_std") : std::vector{1.0, 1.0, 1.0};
  const double factor = 255 * realIn(valueAt(processor, "rescale_factor")).value_or(1.0 / 255);
  // A processor that does not rescale may be given levels up to 1 or up to 255, so its mean and
  // deviation are left out.
  if (isOff("do_rescale") || mean.empty() || deviation.empty() ||
      std::ranges::min(deviation) <= 0 || factor <= 0) {
    return facts;
  }
  for (size_t channel = 0; channel < 3; ++channel) {
    facts.mean.push_back(mean[channel] / factor);
    facts.deviation.push_back(deviation[channel] / factor);
  }
  return facts;
}

}  // namespace batchscope::tokenizer
