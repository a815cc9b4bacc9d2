#include "engine/pixels/image_model.h"

#include <algorithm>

#include <yaml-cpp/yaml.h>

#include "engine/pixels/model_table.h"

namespace batchscope::pixels {
namespace {

ImageModel imageModelOfEntry(const YAML::Node& entry) {
  using Names = std::vector<std::string>;
  const YAML::Node normalisation = entry["normalisation"];
  return {.name = entry["name"].as<std::string>(),
          .types = entry["types"].as<Names>(),
          .mropeModels = entry["mrope"].as<Names>(Names()),
          .width = entry["width"].as<int64_t>(0),
          .merge = entry["merge"].as<int64_t>(2),
          .isRaster = entry["raster"].as<bool>(false),
          .order = entry["order"].as<std::string>("ctyx"),
          .normalisation =
              normalisation ? &normalisationNamed(normalisation.as<std::string>()) : nullptr,
          .patch = entry["patch"].as<int64_t>(0)};
}

const std::vector<ImageModel>& allImageModels() {
  static const std::vector<ImageModel> models = [] {
    std::vector<ImageModel> read;
    for (const YAML::Node& entry : YAML::Load(std::string(imageModelsYaml))) {
      read.push_back(imageModelOfEntry(entry));
    }
    return read;
  }();
  return models;
}

template <class Test>
const ImageModel* firstImageModel(const Test& test) {
  const auto found = std::ranges::find_if(allImageModels(), test);
  return found != allImageModels().end() ? &*found : nullptr;
}

}  // namespace

std::span<const std::string_view> imageModelNames() {
  return namesOfImageModels;
}

const ImageModel* imageModelNamed(std::string_view name) {
  return firstImageModel([name](const ImageModel& model) { return model.name == name; });
}

const ImageModel* imageModelOfType(std::string_view type) {
  return firstImageModel(
      [type](const ImageModel& model) { return std::ranges::count(model.types, type) > 0; });
}

const ImageModel* imageModelOfMrope(std::string_view preset) {
  return firstImageModel([preset](const ImageModel& model) {
    return std::ranges::count(model.mropeModels, preset) > 0;
  });
}

const ImageModel* imageModelOfWidth(int64_t valuesInPatch) {
  return firstImageModel(
      [=](const ImageModel& model) { return model.width > 0 && model.width == valuesInPatch; });
}

}  // namespace batchscope::pixels
