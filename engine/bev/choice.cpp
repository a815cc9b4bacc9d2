#include "engine/bev/choice.h"

#include <algorithm>
#include <array>

namespace batchscope::bev {
namespace {

template <class Item>
Item offeredOrFirst(Item item, const std::vector<Item>& offered) {
  return offered.empty() || std::ranges::count(offered, item) > 0 ? item : offered.front();
}

}  // namespace

std::string_view nameOf(MapLayer layer) {
  static constexpr std::array<std::string_view, 7> names{
      "largest channel", "L2 norm",         "one channel",      "points per cell",
      "summed weight",   "dominant camera", "number of cameras"};
  return names.at(static_cast<size_t>(layer));
}

std::string_view nameOf(PixelLayer layer) {
  static constexpr std::array<std::string_view, 5> names{"expected depth", "peak weight", "entropy",
                                                         "share kept", "feature norm"};
  return names.at(static_cast<size_t>(layer));
}

PairNames namesOf(Pair pair) {
  static constexpr std::array<PairNames, 7> names{{
      {"your output", "supplied", "recomputed"},
      {"your grad_depth", "supplied", "recomputed"},
      {"your grad_feat", "supplied", "recomputed"},
      {"float16 against float64", "float16", "float64"},
      {"add against overwrite", "add", "overwrite"},
      {"add against points", "add", "points"},
      {"overwrite against points", "overwrite", "points"},
  }};
  return names.at(static_cast<size_t>(pair));
}

std::vector<MapLayer> mapLayersOf(const BevView& view) {
  using enum MapLayer;
  if (!view.input.depth) {
    return {Points, DominantCamera, Cameras};
  }
  if (view.input.products) {
    return {Maximum, Norm, Channel, Points};
  }
  return {Maximum, Norm, Channel, Points, Weight, DominantCamera, Cameras};
}

std::vector<PixelLayer> pixelLayersOf(const BevView& view) {
  using enum PixelLayer;
  if (!view.input.depth) {
    return {KeptShare};
  }
  return {ExpectedDepth, PeakWeight, Entropy, KeptShare, FeatureNorm};
}

std::vector<Pair> pairsOf(const BevView& view) {
  const PoolingInput& input = view.input;
  const bool hasGradients = input.gradOut && !view.isBlocked;
  const bool hasModes = input.depth && view.canSumIntervals;
  std::vector<Pair> pairs;
  for (const auto& [pair, isOffered] : std::initializer_list<std::pair<Pair, bool>>{
           {Pair::Output, input.output != nullptr},
           {Pair::GradDepth, hasGradients && input.gradDepth},
           {Pair::GradFeat, hasGradients && input.gradFeat},
           {Pair::Half, input.depth != nullptr},
           {Pair::AddOverwrite, hasModes},
           {Pair::AddPoints, hasModes},
           {Pair::OverwritePoints, hasModes}}) {
    if (isOffered) {
      pairs.push_back(pair);
    }
  }
  return pairs;
}

Choice fitted(Choice choice, const BevView& view) {
  const Sizes& sizes = view.sizes();
  choice.sample = std::min(choice.sample, sizes.grid.samples - 1);
  choice.level = choice.level < sizes.grid.z ? choice.level : everyLevel;
  choice.channel = choice.channel < sizes.channels ? choice.channel : 0;
  choice.mapLayer = offeredOrFirst(choice.mapLayer, mapLayersOf(view));
  choice.pixelLayer = offeredOrFirst(choice.pixelLayer, pixelLayersOf(view));
  choice.pair = offeredOrFirst(choice.pair, pairsOf(view));
  choice.camerasOff.erase(choice.camerasOff.lower_bound(sizes.frustum.cameras),
                          choice.camerasOff.end());
  if (choice.page == Page::Compare && !isOfOutput(choice.mapLayer) && view.input.depth) {
    choice.mapLayer = MapLayer::Maximum;
  }
  return choice;
}

}  // namespace batchscope::bev
