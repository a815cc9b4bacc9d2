#pragma once

#include <optional>

#include "engine/bev/choice.h"
#include "engine/bev/scene.h"
#include "kernels/bev/bags.h"

namespace batchscope::bev {

/// A number for each place of one sample's map, by y and x, or for each pixel of its cameras.
struct Layer {
  HostArray<float> values;
  double least = 0;  ///< Like `most` and `usual`, it goes by the finite values only.
  double most = 0;
  double usual = 0;  ///< It is the 99th percentile of the absolute values that are not 0.
  int64_t nonFinite = 0;
};

/// Two results, and at each place the element in which they differ most.
struct Comparison {
  Layer first;
  Layer second;
  Layer difference;
  HostArray<int64_t> elements;  ///< These index a table of [levels, places, channels].
  int64_t channels = 0;  ///< That table has this many channels. For grad_depth, they are the bins.
  HostArray<float> firstValues;  ///< These are the first result's values at `elements`.
  HostArray<float> secondValues;
  std::vector<int64_t> worstPlaces;  ///< There are a few hundred at most, in no order.
};

struct SidePicture {
  SidePlane plane;
  HostArray<int64_t> counts;  ///< It is indexed by row, column and Fate.
};

/// What the views draw of one choice.
struct Pictures {
  Choice choice;
  Layer map;
  HostArray<float> pointsOfPlaces;
  /// Later pictures of the sample reuse `bags`. They also reuse `output` while the same cameras are
  /// on.
  std::optional<Bags> bags;
  HostArray<float> output;
  std::vector<std::pair<PixelLayer, Layer>> pixelLayers;
  std::shared_ptr<const Scene> scene;
  std::optional<SidePicture> side;       ///< It is made only for Page::Side.
  std::optional<Comparison> comparison;  ///< It is made only for Page::Compare.

  const Layer& pixels() const;
};

/// The choice is fitted to the view first. `earlier` pictures of the same view save some work.
Pictures picturesOf(const Context& context, const BevView& view, const Choice& wanted,
                    const Pictures* earlier = nullptr);

/// One element of a pair.
struct PairElement {
  int64_t row = 0;  ///< It is the cell, or for a gradient the pixel, counted through all samples.
  int64_t channel = 0;
};

/// Returns where a pair differs most, over all samples, levels and channels, or nothing if the two
/// are equal.
std::optional<PairElement> worstDifference(const Context& context, const BevView& view, Pair pair);

}  // namespace batchscope::bev
