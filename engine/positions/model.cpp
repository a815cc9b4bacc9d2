#include "engine/positions/model.h"

#include <algorithm>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "engine/core/error.h"
#include "engine/positions/model_presets.h"

namespace batchscope::positions {
namespace {

/// yaml-cpp leaves merges to its caller.
YAML::Node entryOf(const YAML::Node& preset, const char* key) {
  return preset[key] || !preset["<<"] ? preset[key] : entryOf(preset["<<"], key);
}

Model modelOf(const YAML::Node& preset) {
  const auto at = [&preset](const char* key) { return entryOf(preset, key); };
  const auto idAt = [&at](const char* key) {
    return at(key) ? MaybeId(at(key).as<int64_t>()) : MaybeId();
  };
  Model model{.name = at("name").as<std::string>(),
              .types = at("types").as<std::vector<std::string>>(),
              .ids = {idAt("image"), idAt("video"), idAt("start"), idAt("end"), idAt("video-start"),
                      idAt("video-end")},
              .splitsFrames = at("frames").as<bool>(false),
              .temporalMerge = at("temporal-merge").as<int64_t>(1),
              .rate = at("rate").as<int64_t>(0),
              .rateKey = at("rate-key").as<std::string>(""),
              .unsetRate = at("unset-rate").as<int64_t>(0),
              .section = at("section").as<std::array<int64_t, 3>>(),
              .isFractional = at("fractional").as<bool>(false)};
  if (const YAML::Node brackets = at("video-between")) {
    model.ids.opensVideo = {brackets[0].as<int64_t>()};
    model.ids.closesVideo = {brackets[1].as<int64_t>()};
  }
  if (const auto pattern = at("pattern").as<std::string>(); pattern != "chunked") {
    model.pattern = pattern == "ernie" ? FrequencyPattern::Ernie : FrequencyPattern::Interleaved;
  }
  for (const YAML::Node& name : at("variants")) {
    model.variants.push_back(variantNamed(name.as<std::string>()));
  }
  return model;
}

char axisOfFrequency(const Model& model, int64_t frequency) {
  const auto [first, second, third] = model.section;
  if (model.pattern == FrequencyPattern::Interleaved) {
    if (frequency % 3 == 1 && frequency < 3 * second) {
      return 'h';
    }
    return frequency % 3 == 2 && frequency < 3 * third ? 'w' : 't';
  }
  if (model.pattern == FrequencyPattern::Ernie) {
    const char spatial = frequency % 2 == 0 ? 'h' : 'w';
    return frequency < first + second ? spatial : 't';
  }
  const char spatial = frequency < first + second ? 'h' : 'w';
  return frequency < first ? 't' : spatial;
}

}  // namespace

std::string Model::frequencyAxes() const {
  std::string axes;
  for (int64_t frequency = 0; frequency < section[0] + section[1] + section[2]; ++frequency) {
    axes += axisOfFrequency(*this, frequency);
  }
  return axes;
}

const std::vector<Model>& modelPresets() {
  static const std::vector<Model> presets = [] {
    std::vector<Model> models;
    for (const YAML::Node& preset : YAML::Load(std::string(modelPresetsYaml))) {
      models.push_back(modelOf(preset));
    }
    return models;
  }();
  return presets;
}

std::span<const std::string_view> modelNames() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all;
    for (const Model& model : modelPresets()) {
      all.emplace_back(model.name);
    }
    return all;
  }();
  return names;
}

const Model& modelNamed(std::string_view name) {
  const auto found = std::ranges::find(modelPresets(), name, &Model::name);
  if (found == modelPresets().end()) {
    fail("There is no model named {}. The models are: {}.", name, fmt::join(modelNames(), ", "));
  }
  return *found;
}

const Model* modelOfType(std::string_view type) {
  for (const Model& model : modelPresets()) {
    if (std::ranges::count(model.types, type) > 0) {
      return &model;
    }
  }
  return nullptr;
}

}  // namespace batchscope::positions
