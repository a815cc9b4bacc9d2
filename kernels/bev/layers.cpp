#include "kernels/bev/layers.h"

#include "kernels/bev/layers.cuh"
#include "kernels/bev/tables.h"
#include "kernels/common/rows.h"

namespace batchscope::bev {

Buffer<const float> reduceChannels(Device& device, Span<const float> table, const Slab& slab,
                                   OverChannels reduction, int64_t channel) {
  const Buffer<float> layer(device, slab.places);
  launch(device, slab.places, ReduceChannels{table, slab, reduction, channel, layer});
  return layer;
}

Differences largestDifferences(Device& device, Span<const float> first, Span<const float> second,
                               const Slab& slab, int64_t channel) {
  const Buffer<float> largest(device, slab.places);
  const Buffer<int64_t> elements(device, slab.places);
  launch(device, slab.places,
         FindLargestDifferences{first, second, slab, channel < 0 ? 0 : channel,
                                channel < 0 ? slab.channels : channel + 1, largest, elements});
  return {largest, elements};
}

Coverage measureCoverage(Device& device, const Groups& groups, Span<const int64_t> ranksDepth,
                         Span<const float> depth, const Frustum& frustum, const Grid& grid,
                         int64_t sample, const Slab& slab, Span<const uint8_t> isOn) {
  const Buffer<const int64_t> groupOfCell =
      indexRows(device, groups.keys, sample * grid.cellsPerSample(), grid.cellsPerSample());
  const Buffer<float> points(device, slab.places);
  const Buffer<float> weights(device, slab.places);
  const Buffer<float> dominantCameras(device, slab.places);
  const Buffer<float> cameraCounts(device, slab.places);
  launch(device, slab.places,
         MeasureCoverage{GroupedPoints(groups), groupOfCell, ranksDepth, depth, frustum, sample,
                         slab, isOn, points, weights, dominantCameras, cameraCounts});
  return {points, weights, dominantCameras, cameraCounts};
}

Buffer<const float> muteCameras(Device& device, Span<const float> depth, const Frustum& frustum,
                                Span<const uint8_t> isOn) {
  const Buffer<float> muted(device, depth.size());
  launchRagged(device, evenRows(device, frustum.images(), frustum.pointsPerImage()),
               MuteCameras{depth, isOn, muted});
  return muted;
}

DepthFigures measureDepths(Device& device, Span<const float> depth, Span<const double> binDepths,
                           Span<const int64_t> firstListings, const Frustum& frustum,
                           int64_t sample) {
  const int64_t pixels = frustum.pixelsPerSample();
  const Buffer<float> expectedDepths(device, pixels);
  const Buffer<float> peakWeights(device, pixels);
  const Buffer<float> entropies(device, pixels);
  const Buffer<float> keptShares(device, pixels);
  launch(device, pixels,
         MeasureDepths{depth, binDepths, firstListings, frustum, sample, expectedDepths,
                       peakWeights, entropies, keptShares});
  return {expectedDepths, peakWeights, entropies, keptShares};
}

}  // namespace batchscope::bev
