#pragma once

// One number for each place on a map or in a camera's panel. Devices agree exactly, but for the
// entropy, which takes a logarithm.

#include <cstdint>

#include "kernels/bev/layout.h"
#include "kernels/bev/ranks.h"

namespace batchscope::bev {

/// Which part of one sample's table, [levels, places, channels], is seen from above. The levels
/// are summed.
struct Slab {
  int64_t places = 0;
  int64_t channels = 0;
  int64_t firstLevel = 0;
  int64_t endLevel = 1;
};

enum class OverChannels : uint8_t { Maximum, Norm, One };

Buffer<const float> reduceChannels(Device& device, Span<const float> table, const Slab& slab,
                                   OverChannels reduction, int64_t channel = 0);

/// For each place.
struct Differences {
  Buffer<const float> largest;     ///< in size, with its sign; NaN before any number
  Buffer<const int64_t> elements;  ///< where that is in the tables
};

/// Of `first - second`, element by element. A `channel` of -1 stands for all.
Differences largestDifferences(Device& device, Span<const float> first, Span<const float> second,
                               const Slab& slab, int64_t channel);

/// For each place.
struct Coverage {
  Buffer<const float> points;
  Buffer<const float> weight;
  Buffer<const float> dominantCamera;  ///< by weight; -1 if there is none
  Buffer<const float> cameras;
};

/// `groups` are one sample's points by their own cell. Without `depth`, each point weighs 1. Only
/// the cameras for which `isOn` is not 0 count.
Coverage measureCoverage(Device& device, const Groups& groups, Span<const int64_t> ranksDepth,
                         Span<const float> depth, const Frustum& frustum, const Grid& grid,
                         int64_t sample, const Slab& slab, Span<const uint8_t> isOn);

/// The weights, with zeros for the cameras that are not on.
Buffer<const float> muteCameras(Device& device, Span<const float> depth, const Frustum& frustum,
                                Span<const uint8_t> isOn);

/// For each pixel of one sample.
struct DepthFigures {
  Buffer<const float> expectedDepth;
  Buffer<const float> peakWeight;
  Buffer<const float> entropy;  ///< in bits
  Buffer<const float> keptShare;
};

/// `firstListings` are the firstPlaces of the depth ranks. Without `depth`, each bin weighs 1.
DepthFigures measureDepths(Device& device, Span<const float> depth, Span<const double> binDepths,
                           Span<const int64_t> firstListings, const Frustum& frustum,
                           int64_t sample);

}  // namespace batchscope::bev
