#pragma once

// What a user has chosen to look at.

#include <set>
#include <string_view>
#include <vector>

#include "engine/bev/bev_view.h"

namespace batchscope::bev {

enum class Page : uint8_t { Map, Side, Compare, Intervals };

enum class MapLayer : uint8_t { Maximum, Norm, Channel, Points, Weight, DominantCamera, Cameras };

enum class PixelLayer : uint8_t { ExpectedDepth, PeakWeight, Entropy, KeptShare, FeatureNorm };

/// Names the two results that the Compare page holds against each other.
enum class Pair : uint8_t {
  Output,
  GradDepth,
  GradFeat,
  Half,
  AddOverwrite,
  AddPoints,
  OverwritePoints
};

inline constexpr int64_t everyLevel = -1;

struct Choice {
  Page page = Page::Map;
  int64_t sample = 0;
  int64_t level = everyLevel;
  MapLayer mapLayer = MapLayer::Maximum;
  int64_t channel = 0;  ///< It is the channel that MapLayer::Channel shows.
  PixelLayer pixelLayer = PixelLayer::ExpectedDepth;
  Pair pair = Pair::Output;
  std::set<int64_t> camerasOff;

  bool isOn(int64_t camera) const { return !camerasOff.contains(camera); }

  bool operator==(const Choice&) const = default;
};

std::string_view nameOf(MapLayer layer);
std::string_view nameOf(PixelLayer layer);

struct PairNames {
  std::string_view both;
  std::string_view first;
  std::string_view second;
};

PairNames namesOf(Pair pair);

/// Returns whether a pair is shown on the cameras' pixels, and not on the map.
inline bool isGradient(Pair pair) {
  return pair == Pair::GradDepth || pair == Pair::GradFeat;
}

/// Returns whether a layer is made of the pooled features.
inline bool isOfOutput(MapLayer layer) {
  return layer <= MapLayer::Channel;
}

// These list what a view has the tensors for. Only the list of pairs may be empty.
std::vector<MapLayer> mapLayersOf(const BevView& view);
std::vector<PixelLayer> pixelLayersOf(const BevView& view);
std::vector<Pair> pairsOf(const BevView& view);

/// Returns the nearest choice that a view can show.
Choice fitted(Choice choice, const BevView& view);

}  // namespace batchscope::bev
