#pragma once

// A *layer* has one number for each place on a map or in a camera's panel. Devices agree exactly,
// but for the entropy, which takes a logarithm.

#include <cstdint>

#include "kernels/bev/layout.h"
#include "kernels/bev/ranks.h"

namespace batchscope::bev {

/// Selects the part of one sample's table, [levels, places, channels], is seen from above. The
/// levels are summed.
struct Slab {
  int64_t places = 0;
  int64_t channels = 0;
  int64_t firstLevel = 0;
  int64_t endLevel = 1;
};

enum class OverChannels : uint8_t { Maximum, Norm, One };

Buffer<const float> reduceChannels(Device& device, Span<const float> table, const Slab& slab,
                                   OverChannels reduction, int64_t channel = 0);

/// Each buffer has an entry for each place.
struct Differences {
  /// It is the difference of the largest size, with its sign. NaN counts as larger than any number.
  Buffer<const float> largest;
  Buffer<const int64_t> elements;  ///< It is the index of that difference in the tables.
};

/// Finds the largest element of `first - second` at each place. A `channel` of -1 stands for all
/// channels.
Differences largestDifferences(Device& device, Span<const float> first, Span<const float> second,
                               const Slab& slab, int64_t channel);

/// Each buffer has an entry for each place.
struct Coverage {
  Buffer<const float> points;
  Buffer<const float> weight;
  /// It is the camera with the most weight, or -1 if none has a point there.
  Buffer<const float> dominantCamera;
  Buffer<const float> cameras;
};

/// `groups` are one sample's points, grouped by their own cell. Without `depth`, each point weighs
/// 1. Only the cameras for which `isOn` is not 0 count.
Coverage measureCoverage(Device& device, const Groups& groups, Span<const int64_t> ranksDepth,
                         Span<const float> depth, const Frustum& frustum, const Grid& grid,
                         int64_t sample, const Slab& slab, Span<const uint8_t> isOn);

/// Returns the weights, with zeros for the cameras that are not on.
Buffer<const float> muteCameras(Device& device, Span<const float> depth, const Frustum& frustum,
                                Span<const uint8_t> isOn);

/// Each buffer has an entry for each pixel of one sample.
struct DepthFigures {
  Buffer<const float> expectedDepth;
  Buffer<const float> peakWeight;
  Buffer<const float> entropy;  ///< It is measured in bits.
  Buffer<const float> keptShare;
};

/// `firstListings` are the firstPlaces of the depth ranks. Without `depth`, each bin weighs 1.
DepthFigures measureDepths(Device& device, Span<const float> depth, Span<const double> binDepths,
                           Span<const int64_t> firstListings, const Frustum& frustum,
                           int64_t sample);

}  // namespace batchscope::bev
