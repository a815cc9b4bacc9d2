#include "engine/positions/model.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "engine/core/error.h"
#include "engine/positions/model_presets.h"

namespace batchscope::positions {
namespace {

/// Looks a key up, and follows YAML's merge key `<<`, which yaml-cpp leaves to its caller.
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

/// What resources/mrope_models.yaml holds.
struct ModelTable {
  std::vector<Model> presets;
  std::map<std::string, std::string, std::less<>> whyUnsupported;  ///< The keys are model types.
};

const ModelTable& modelTable() {
  static const ModelTable table = [] {
    ModelTable read;
    for (const YAML::Node& entry : YAML::Load(std::string(modelPresetsYaml))) {
      if (const YAML::Node why = entry["unsupported"]) {
        for (const YAML::Node& type : entry["types"]) {
          read.whyUnsupported.emplace(type.as<std::string>(), why.as<std::string>());
        }
      } else {
        read.presets.push_back(modelOf(entry));
      }
    }
    return read;
  }();
  return table;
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
  return modelTable().presets;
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

std::string_view whyTypeIsUnsupported(std::string_view type) {
  const auto& reasons = modelTable().whyUnsupported;
  const auto found = reasons.find(type);
  return found == reasons.end() ? std::string_view() : std::string_view(found->second);
}

}  // namespace batchscope::positions
