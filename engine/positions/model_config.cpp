#include "engine/positions/model_config.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/options.h"
#include "engine/formats/read_dump.h"
#include "engine/positions/grids.h"

namespace batchscope::positions {
namespace {

class Config {
 public:
  Config(const Dump& dump, Progress& progress) : dump_(dump), progress_(progress) {
    const auto isOfThinker = [](const Entry& entry) {
      return entry.name.starts_with("thinker_config.");
    };
    root_ = std::ranges::any_of(dump.entries, isOfThinker) ? "thinker_config" : "";
  }

  std::string modelType() const {
    const Entry* entry = entryNamed("model_type");
    const auto* type = entry != nullptr ? std::get_if<std::string>(entry->attribute()) : nullptr;
    if (type == nullptr) {
      fail("has no model_type. Give a model's config.json, or name the model with --model.");
    }
    return *type;
  }

  /// Returns nothing if the key is missing or null.
  std::optional<int64_t> integer(std::string_view key, int64_t least) const {
    const Entry* entry = entryNamed(names::join(root_, key));
    if (entry == nullptr || std::get_if<std::monostate>(entry->attribute()) != nullptr) {
      return std::nullopt;
    }
    const auto* whole = std::get_if<int64_t>(entry->attribute());
    const auto* real = std::get_if<double>(entry->attribute());
    const bool isWhole =
        real != nullptr && std::abs(*real) <= options::largestSize && *real == std::floor(*real);
    const std::optional<int64_t> value =
        isWhole ? std::optional(std::llround(*real)) : std::nullopt;
    const int64_t number = whole != nullptr ? *whole : value.value_or(least - 1);
    if (number < least) {
      fail("{} must be a whole number of {} or more.", entry->name, least);
    }
    return number;
  }

  void readId(MaybeId& id, std::initializer_list<std::string_view> keys) const {
    for (const std::string_view holder : {"", "text_config"}) {
      for (const std::string_view key : keys) {
        if (const std::optional<int64_t> value = integer(names::join(holder, key), INT32_MIN)) {
          id = value;
          return;
        }
      }
    }
  }

  void readSection(std::array<int64_t, 3>& section) const {
    for (const char* key :
         {"text_config.rope_parameters", "text_config.rope_parameters.full_attention",
          "text_config.rope_parameters.sliding_attention", "text_config.rope_scaling",
          "rope_parameters", "rope_scaling"}) {
      const Entry* entry = entryNamed(names::join(names::join(root_, key), "mrope_section"));
      if (const Tensor* tensor = entry != nullptr ? entry->tensor() : nullptr) {
        const HostArray<int64_t> counts = tensor->dtype() == DType::Int64
                                              ? tensor->bytes(progress_).as<int64_t>()
                                              : HostArray<int64_t>();
        section = checkedSection({counts.begin(), counts.end()}, entry->name);
        return;
      }
    }
  }

 private:
  const Entry* entryNamed(std::string_view name) const {
    const auto found = std::ranges::find(dump_.entries, name, &Entry::name);
    return found == dump_.entries.end() ? nullptr : &*found;
  }

  const Dump& dump_;
  Progress& progress_;
  std::string root_;
};

void readIds(const Config& config, SpecialIds& ids) {
  config.readId(ids.image, {"image_token_id", "image_token_index"});
  config.readId(ids.start, {"vision_start_token_id", "image_start_token_id"});
  config.readId(ids.end, {"vision_end_token_id", "image_end_token_id"});
  // A key replaces an id that the preset has, and adds none.
  for (const auto& [id, key] : {std::pair{&ids.videoStart, "video_start_token_id"},
                                {&ids.opensVideo, "video_start_token_id"},
                                {&ids.videoEnd, "video_end_token_id"},
                                {&ids.closesVideo, "video_end_token_id"}}) {
    if (id->given) {
      config.readId(*id, {key});
    }
  }
  if (ids.video.given) {
    config.readId(ids.video, {"video_token_id", "video_token_index"});
  }
}

}  // namespace

Model readModelConfig(const std::string& path, Progress& progress) {
  const Dump dump = formats::readDump(path, {}, progress);
  const Config config(dump, progress);
  const std::string type = aboutFile(path, [&config] { return config.modelType(); });
  requireSupportedType(type);
  return aboutFile(path, [&] {
    const Model* preset = modelOfType(type);
    if (preset == nullptr) {
      fail("has the model_type {}, whose position ids are not known. The models are: {}.", type,
           fmt::join(modelNames(), ", "));
    }
    Model model = *preset;
    readIds(config, model.ids);
    config.readSection(model.section);
    model.mergeSize =
        config.integer("vision_config.spatial_merge_size", 1).value_or(model.mergeSize);
    if (model.temporalMerge > 1) {
      model.temporalMerge =
          config.integer("vision_config.temporal_merge_size", 1).value_or(model.temporalMerge);
    }
    if (model.isTimed()) {
      model.rate = config.integer(model.rateKey, 1).value_or(model.unsetRate);
    }
    return model;
  });
}

void requireSupportedType(std::string_view type) {
  if (const std::string_view why = whyTypeIsUnsupported(type); !why.empty()) {
    throw Unsupported(
        Unsupported::Cause::Scheme,
        fmt::format("the position ids of {} are not supported, since {}.", type, why));
  }
}

std::array<int64_t, 3> checkedSection(const std::vector<int64_t>& counts, std::string_view source) {
  constexpr int64_t mostFrequencies = 4096;
  const auto isSane = [](int64_t count) { return count >= 0 && count <= mostFrequencies; };
  if (counts.size() != 3 || !std::ranges::all_of(counts, isSane)) {
    fail("{} must be three counts from 0 to {}, such as 16,24,24.", source, mostFrequencies);
  }
  return {counts[0], counts[1], counts[2]};
}

}  // namespace batchscope::positions
