#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/bev/layers.h"
#include "kernels/bev/ranks.cuh"

namespace batchscope::bev {

/// Returns whether `value` is larger than `best`. NaN beats any number, and nothing beats NaN.
BATCHSCOPE_KERNEL bool outdoes(float value, float best) {
  return !isNan(best) && (isNan(value) || value > best);
}

struct ReduceChannels {
  static constexpr int weight = 64;

  Span<const float> table;
  Slab slab;
  OverChannels reduction;
  int64_t chosenChannel;
  Span<float> layer;

  BATCHSCOPE_KERNEL void operator()(int64_t place) const {
    if (reduction == OverChannels::One) {
      layer[place] = overLevels(place, chosenChannel);
      return;
    }
    float maximum = -HUGE_VALF;
    double squares = 0;
    for (int64_t channel = 0; channel < slab.channels; ++channel) {
      const float value = overLevels(place, channel);
      maximum = outdoes(value, maximum) ? value : maximum;
      squares += double{value} * double{value};
    }
    layer[place] = reduction == OverChannels::Maximum ? maximum : static_cast<float>(sqrt(squares));
  }

  BATCHSCOPE_KERNEL float overLevels(int64_t place, int64_t channel) const {
    float sum = 0;
    for (int64_t level = slab.firstLevel; level < slab.endLevel; ++level) {
      sum += table[(level * slab.places + place) * slab.channels + channel];
    }
    return sum;
  }
};

struct FindLargestDifferences {
  static constexpr int weight = 64;

  Span<const float> first;
  Span<const float> second;
  Slab slab;
  int64_t firstChannel;
  int64_t endChannel;
  Span<float> largest;
  Span<int64_t> elements;

  BATCHSCOPE_KERNEL void operator()(int64_t place) const {
    float worst = 0;
    int64_t worstElement = (slab.firstLevel * slab.places + place) * slab.channels + firstChannel;
    for (int64_t level = slab.firstLevel; level < slab.endLevel; ++level) {
      const int64_t row = (level * slab.places + place) * slab.channels;
      for (int64_t element = row + firstChannel; element < row + endChannel; ++element) {
        const float difference =
            first[element] == second[element] ? 0 : first[element] - second[element];
        if (outdoes(fabsf(difference), fabsf(worst))) {
          worst = difference;
          worstElement = element;
        }
      }
    }
    largest[place] = worst;
    elements[place] = worstElement;
  }
};

struct MeasureCoverage {
  static constexpr int weight = 128;

  GroupedPoints groups;
  Span<const int64_t> groupOfCell;  ///< Its index counts the cells within the sample.
  Span<const int64_t> ranksDepth;
  Span<const float> depth;
  Frustum frustum;
  int64_t sample;
  Slab slab;
  Span<const uint8_t> isOn;
  Span<float> points;
  Span<float> weights;
  Span<float> dominantCameras;
  Span<float> cameraCounts;

  struct Share {
    int64_t points = 0;
    double weight = 0;
  };

  BATCHSCOPE_KERNEL void operator()(int64_t place) const {
    Share all;
    int64_t dominant = -1;
    double dominantWeight = 0;
    int64_t cameras = 0;
    for (int64_t camera = 0; camera < frustum.cameras; ++camera) {
      const Share share = isOn[camera] != 0 ? shareOf(camera, place) : Share();
      if (share.points > 0 && (cameras++ == 0 || share.weight > dominantWeight)) {
        dominant = camera;
        dominantWeight = share.weight;
      }
      all = {all.points + share.points, all.weight + share.weight};
    }
    points[place] = static_cast<float>(all.points);
    weights[place] = static_cast<float>(all.weight);
    dominantCameras[place] = static_cast<float>(dominant);
    cameraCounts[place] = static_cast<float>(cameras);
  }

  /// A point of another sample counts for its camera too, so that the map shows the fault.
  BATCHSCOPE_KERNEL Share shareOf(int64_t camera, int64_t place) const {
    Share share;
    const auto take = [&](int64_t point) {
      const int64_t source = ranksDepth[point];
      int64_t inSample = source - sample * frustum.pointsPerSample();
      if (inSample < 0 || inSample >= frustum.pointsPerSample()) {
        inSample = source % frustum.pointsPerSample();
      }
      const int64_t inImage = inSample - camera * frustum.pointsPerImage();
      if (inImage >= 0 && inImage < frustum.pointsPerImage()) {
        share = {share.points + 1, share.weight + (depth.empty() ? 1 : depth[source])};
      }
    };
    for (int64_t level = slab.firstLevel; level < slab.endLevel; ++level) {
      if (const int64_t group = groupOfCell[level * slab.places + place]; group >= 0) {
        groups.forEachPoint(group, take);
      }
    }
    return share;
  }
};

struct MuteCameras {
  Span<const float> depth;
  Span<const uint8_t> isOn;
  Span<float> muted;

  BATCHSCOPE_KERNEL void operator()(RaggedItem point) const {
    muted[point.index] = isOn[point.segment % isOn.size()] != 0 ? depth[point.index] : 0;
  }
};

struct MeasureDepths {
  static constexpr int weight = 256;

  Span<const float> depth;
  Span<const double> binDepths;
  Span<const int64_t> firstListings;
  Frustum frustum;
  int64_t sample;
  Span<float> expectedDepths;
  Span<float> peakWeights;
  Span<float> entropies;
  Span<float> keptShares;

  BATCHSCOPE_KERNEL void operator()(int64_t pixel) const {
    const int64_t first = frustum.pointOf(sample * frustum.pixelsPerSample() + pixel, 0);
    double total = 0;
    double moment = 0;
    double kept = 0;
    double surprise = 0;
    float peak = -HUGE_VALF;
    for (int64_t bin = 0; bin < frustum.bins; ++bin) {
      const int64_t point = first + bin * frustum.pixelsPerImage();
      const float value = depth.empty() ? 1 : depth[point];
      total += value;
      moment += value * binDepths[bin];
      kept += firstListings[point] != nowhere ? value : 0;
      surprise -= value > 0 ? value * log2f(value) : 0;
      peak = outdoes(value, peak) ? value : peak;
    }
    // The weights are scaled to sum to 1. A pixel that has none gets zeros.
    const double scale = total != 0 ? 1 / total : 0;
    expectedDepths[pixel] = static_cast<float>(moment * scale);
    peakWeights[pixel] = peak;
    entropies[pixel] = static_cast<float>(total > 0 ? surprise * scale + log2(total) : 0);
    keptShares[pixel] = static_cast<float>(kept * scale);
  }
};

}  // namespace batchscope::bev
