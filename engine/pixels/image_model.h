#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/pixels/normalisation.h"

namespace batchscope::pixels {

/// See resources/image_models.yaml.
struct ImageModel {
  std::string name;
  std::vector<std::string> types;
  std::vector<std::string> mropeModels;
  int64_t width = 0;
  int64_t merge = 2;
  bool isRaster = false;
  std::string order;
  const Normalisation* normalisation = nullptr;
  int64_t patch = 0;
};

std::span<const std::string_view> imageModelNames();

/// Each of these returns null if there is no such model.
const ImageModel* imageModelNamed(std::string_view name);
const ImageModel* imageModelOfType(std::string_view type);
const ImageModel* imageModelOfMrope(std::string_view preset);
const ImageModel* imageModelOfWidth(int64_t valuesInPatch);

}  // namespace batchscope::pixels
