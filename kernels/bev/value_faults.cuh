#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/bev/value_faults.h"
#include "kernels/common/elements.cuh"
#include "kernels/device/launch_shares.h"

namespace batchscope::bev {

struct FlagNonFinite {
  ElementView elements;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    flags[index] = fabs(elements.numberAt(index)) < HUGE_VAL ? 0 : 1;
  }
};

struct FlagUnnormalised {
  static constexpr int weight = 64;

  Span<const float> depth;
  Frustum frustum;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t pixel) const {
    const int64_t first = frustum.pointOf(pixel, 0);
    double sum = 0;
    float least = 0;
    for (int64_t bin = 0; bin < frustum.bins; ++bin) {
      const float value = depth[first + bin * frustum.pixelsPerImage()];
      sum += value;
      least = lesser(least, value);
    }
    flags[pixel] = least < 0 || (sum != 0 && fabs(sum - 1) > normalisationTolerance) ? 1 : 0;
  }
};

struct FlagLargerThan {
  Span<const double> values;
  double limit;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    flags[index] = fabs(values[index]) > limit ? 1 : 0;
  }
};

/// Doubles without a sign are ordered as their bits are, with NaN above all.
struct FindLargestSize {
  static constexpr int itemsPerThread = 16;

  Span<const double> values;
  Span<const float> others;
  Span<int64_t> largestBits;

  BATCHSCOPE_KERNEL void operator()(Share share) const {
    int64_t largest = 0;
    share.forEach([&](int64_t index) {
      const double value = values[index] - (others.empty() ? 0 : others[index]);
      largest = greater(largest, bitCast<int64_t>(value) & INT64_MAX);
    });
    atomically<Atomic::Max>(largestBits[0], largest);
  }
};

/// A row of the launch is a line of the tensor.
struct FindExcesses {
  using Lane = float;
  static constexpr int weight = 4;

  ElementView supplied;
  Arrangement arrangement;
  Span<const int64_t> index;
  Span<const double> values;
  Span<const double> magnitudes;
  Span<const int64_t> points;
  int64_t productsPerPoint;
  double largest;       ///< It is the largest absolute value of the reference.
  double storageError;  ///< It is the relative rounding error of the supplied dtype.
  double tightFloor;    ///< An error up to this size always passes for that of float32 sums.
  double looseFloor;    ///< An error up to this size always passes for that of half-precision sums.
  Span<const int64_t> slackIndex;  ///< It is empty if there is no slack.
  Span<const double> slack;
  Span<uint8_t> excesses;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    const TableEntry start = arrangement.startOfLine(item.row);
    supplied.withReader([&](const auto& read) {
      for (int64_t step = item.column; step < item.column + Width; ++step) {
        const int64_t offset = item.row * arrangement.lineLength() + step;
        excesses[offset] =
            excessOf(static_cast<double>(read(offset)), arrangement.along(start, step));
      }
    });
  }

  BATCHSCOPE_KERNEL uint8_t excessOf(double value, TableEntry entry) const {
    const int64_t place = index[entry.row];
    const int64_t at = place * arrangement.channels() + entry.channel;
    const double expected = place < 0 ? 0 : values[at];
    const double magnitude = place < 0 ? 0 : magnitudes[at];
    const auto products = static_cast<double>(place < 0 ? 0 : points[place] * productsPerPoint);

    const double relative = 1e-4 * magnitude + storageError * fabs(expected) + 1e-5 * largest;
    const double tight = relative + tightFloor;
    const double loose =
        relative + looseFloor + (products + 2) * 0x1p-11 * magnitude + 1e-3 * largest;
    const int64_t slackPlace = slackIndex.empty() ? -1 : slackIndex[entry.row];
    const double error =
        fabs(value - expected) -
        (slackPlace < 0 ? 0 : 1.001 * slack[slackPlace * arrangement.channels() + entry.channel]);
    return static_cast<uint8_t>((error > tight ? Excess::beyondFloat32 : 0) |
                                (error > loose ? Excess::beyondFloat16 : 0));
  }
};

}  // namespace batchscope::bev
