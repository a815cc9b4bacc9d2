#include "engine/bev/pictures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/bev/sample_tables.h"
#include "kernels/bev/tables.h"

namespace batchscope::bev {
namespace {

Layer layerOf(Device& device, const Buffer<const float>& values) {
  Layer layer{values.download(device)};
  std::vector<float> sizes;
  for (const float value : layer.values) {
    layer.nonFinite += std::isfinite(value) ? 0 : 1;
    if (std::isfinite(value) && value != 0) {
      layer.least = std::min<double>(layer.least, value);
      layer.most = std::max<double>(layer.most, value);
      sizes.push_back(std::abs(value));
    }
  }
  if (!sizes.empty()) {
    const auto usual = sizes.end() - 1 - std::ssize(sizes) / 100;
    std::ranges::nth_element(sizes, usual);
    layer.usual = *usual;
  }
  return layer;
}

OverChannels reductionOf(MapLayer layer) {
  if (layer == MapLayer::Channel) {
    return OverChannels::One;
  }
  return layer == MapLayer::Maximum ? OverChannels::Maximum : OverChannels::Norm;
}

Buffer<const uint8_t> switchesOf(Device& device, const Choice& choice, int64_t cameras) {
  HostArray<uint8_t> isOn(cameras);
  for (int64_t camera = 0; camera < cameras; ++camera) {
    isOn[camera] = choice.page == Page::Compare || choice.isOn(camera) ? 1 : 0;
  }
  return upload(device, isOn);
}

/// Takes over what earlier pictures of the same sample have that still holds.
void reuse(const Pictures& earlier, Pictures& pictures) {
  const Choice& before = earlier.choice;
  const Choice& choice = pictures.choice;
  pictures.pixelLayers = earlier.pixelLayers;
  pictures.scene = earlier.scene;
  pictures.bags = earlier.bags;
  if (before.camerasOff == choice.camerasOff &&
      (before.page == Page::Compare) == (choice.page == Page::Compare)) {
    pictures.output = earlier.output;
    if (before.level == choice.level) {
      pictures.pointsOfPlaces = earlier.pointsOfPlaces;
    }
  }
}

void addMap(Device& device, const SampleTables& tables, Mode mode, Span<const uint8_t> isOn,
            Pictures& pictures) {
  const Choice& choice = pictures.choice;
  const Operands& operands = tables.operands();
  const Slab slab = tables.slabOf(Pair::Output, choice.level);
  if (pictures.pointsOfPlaces.empty() || !isOfOutput(choice.mapLayer)) {
    const Coverage coverage = measureCoverage(
        device, groupByCell(device, operands, Mode::Points, choice.sample), operands.ranks.depth,
        operands.depth, operands.sizes.frustum, operands.sizes.grid, choice.sample, slab, isOn);
    pictures.pointsOfPlaces = coverage.points.download(device);
    if (!isOfOutput(choice.mapLayer)) {
      const std::array layers{coverage.points, coverage.weight, coverage.dominantCamera,
                              coverage.cameras};
      pictures.map = layerOf(device, layers.at(static_cast<size_t>(choice.mapLayer) -
                                               static_cast<size_t>(MapLayer::Points)));
      return;
    }
  }
  if (!pictures.bags) {
    pictures.bags = tables.bagsOf(mode);
  }
  if (pictures.output.empty()) {
    pictures.output =
        tables.output(*pictures.bags, choice.camerasOff.empty() ? Span<const uint8_t>() : isOn)
            .download(device);
  }
  pictures.map = layerOf(device, reduceChannels(device, upload(device, pictures.output), slab,
                                                reductionOf(choice.mapLayer), choice.channel));
}

HostArray<double> depthsOfBins(const BevView& view) {
  HostArray<double> depths(view.sizes().frustum.bins);
  for (int64_t bin = 0; bin < depths.size(); ++bin) {
    depths[bin] = view.depthOfBin(bin);
  }
  return depths;
}

void addPixelLayers(Device& device, const BevView& view, const SampleTables& tables,
                    Pictures& pictures) {
  const DepthFigures figures = measureDepths(
      device, tables.operands().depth, upload(device, depthsOfBins(view)),
      upload(device, view.firstListings), view.sizes().frustum, pictures.choice.sample);
  const std::array ofDepth{figures.expectedDepth, figures.peakWeight, figures.entropy,
                           figures.keptShare};
  for (const PixelLayer layer : pixelLayersOf(view)) {
    const Buffer<const float> values =
        layer == PixelLayer::FeatureNorm
            ? reduceChannels(device, tables.feat(), tables.slabOf(Pair::GradFeat, 0),
                             OverChannels::Norm)
            : ofDepth.at(static_cast<size_t>(layer));
    pictures.pixelLayers.emplace_back(layer, layerOf(device, values));
  }
}

/// Returns a plane that holds the z bounds and the frustums, which reach furthest at their corners.
SidePlane planeAround(const Rig& rig, int64_t sample) {
  constexpr int64_t columns = 400;
  constexpr int64_t rows = 300;
  const Frustum& frustum = rig.frustum;
  const double floor = rig.frame.corner.z;
  SidePlane plane{1, floor, floor + rig.frame.step.z * static_cast<double>(rig.grid.z), columns,
                  rows};
  for (int64_t camera = 0; camera < frustum.cameras; ++camera) {
    for (const int64_t row : {int64_t{0}, frustum.rows - 1}) {
      for (const int64_t column : {int64_t{0}, frustum.columns - 1}) {
        const Vector3 at =
            rig.lift({sample * frustum.cameras + camera, frustum.bins - 1, row, column});
        if (at.hasFiniteLength()) {
          plane.farthest = std::max(plane.farthest, std::sqrt(at.x * at.x + at.y * at.y));
          plane.lowest = std::min(plane.lowest, at.z);
          plane.highest = std::max(plane.highest, at.z);
        }
      }
    }
  }
  const double margin = (plane.highest - plane.lowest) / 16;
  return {plane.farthest * 1.02, plane.lowest - margin, plane.highest + margin, columns, rows};
}

std::vector<int64_t> worstPlacesOf(const HostArray<float>& differences) {
  constexpr int64_t mostPlaces = 200;
  std::vector<int64_t> places;
  for (int64_t place = 0; place < differences.size(); ++place) {
    if (differences[place] != 0) {
      places.push_back(place);
    }
  }
  const auto end = places.begin() + std::min(std::ssize(places), mostPlaces);
  std::ranges::nth_element(places, end, std::greater(), [&differences](int64_t place) {
    return std::isnan(differences[place]) ? HUGE_VALF : std::abs(differences[place]);
  });
  return {places.begin(), end};
}

Comparison compare(Device& device, const SampleTables& tables, const Choice& choice) {
  const auto [first, second] = tables.both(choice.pair);
  const Slab slab = tables.slabOf(choice.pair, choice.level);
  const OverChannels reduction =
      isGradient(choice.pair) ? OverChannels::Norm : reductionOf(choice.mapLayer);
  const Differences differences = largestDifferences(
      device, first, second, slab, reduction == OverChannels::One ? choice.channel : -1);
  const auto atWorst = [&](const Buffer<const float>& table) {
    return pickRows(device, asStored(table), flatArrangement(table.size()), differences.elements)
        .download(device);
  };
  const Layer difference = layerOf(device, differences.largest);
  return {
      .first = layerOf(device, reduceChannels(device, first, slab, reduction, choice.channel)),
      .second = layerOf(device, reduceChannels(device, second, slab, reduction, choice.channel)),
      .difference = difference,
      .elements = differences.elements.download(device),
      .channels = slab.channels,
      .firstValues = atWorst(first),
      .secondValues = atWorst(second),
      .worstPlaces = worstPlacesOf(difference.values)};
}

}  // namespace

const Layer& Pictures::pixels() const {
  return std::ranges::find(pixelLayers, choice.pixelLayer, &std::pair<PixelLayer, Layer>::first)
      ->second;
}

Pictures picturesOf(const Context& context, const BevView& view, const Choice& wanted,
                    const Pictures* earlier) {
  Device& device = context.device;
  Pictures pictures{fitted(wanted, view)};
  const Choice& choice = pictures.choice;
  const SampleTables tables(context, view, choice.sample);
  const Buffer<const uint8_t> isOn = switchesOf(device, choice, view.sizes().frustum.cameras);
  context.progress.report("Drawing the map", 0.9);
  if (earlier != nullptr && earlier->choice.sample == choice.sample) {
    reuse(*earlier, pictures);
  } else {
    addPixelLayers(device, view, tables, pictures);
    pictures.scene = std::make_shared<const Scene>(sceneOf(context, view, choice.sample));
  }
  addMap(device, tables, view.summary.mode, isOn, pictures);
  if (choice.page == Page::Side && view.rig) {
    const SidePlane plane = planeAround(*view.rig, choice.sample);
    pictures.side = {
        plane, countInSidePlane(device, *view.rig, choice.sample, isOn, plane).download(device)};
  }
  if (choice.page == Page::Compare && !pairsOf(view).empty()) {
    pictures.comparison = compare(device, tables, choice);
  }
  return pictures;
}

std::optional<PairElement> worstDifference(const Context& context, const BevView& view, Pair pair) {
  Device& device = context.device;
  const int64_t samples = view.sizes().grid.samples;
  std::optional<PairElement> worst;
  float largest = 0;
  for (int64_t sample = 0; sample < samples && !std::isnan(largest); ++sample) {
    context.progress.report("Comparing",
                            static_cast<double>(sample) / static_cast<double>(samples));
    const SampleTables tables(context, view, sample);
    const auto [first, second] = tables.both(pair);
    const Slab slab = tables.slabOf(pair, everyLevel);
    const Differences differences = largestDifferences(device, first, second, slab, -1);
    const HostArray<float> sizes = differences.largest.download(device);
    const HostArray<int64_t> elements = differences.elements.download(device);
    for (int64_t place = 0; place < sizes.size() && !std::isnan(largest); ++place) {
      if (!(std::abs(sizes[place]) <= largest)) {
        largest = std::abs(sizes[place]);
        worst = {sample * slab.places * slab.endLevel + elements[place] / slab.channels,
                 elements[place] % slab.channels};
      }
    }
  }
  return worst;
}

}  // namespace batchscope::bev
