#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/bev/pooling.h"
#include "kernels/bev/ranks.cuh"
#include "kernels/device/quad.cuh"

namespace batchscope::bev {

struct KeepFloat32 {
  BATCHSCOPE_KERNEL static float rounded(float value) { return value; }
};

/// A float32 sum or product of two float16 numbers has bits enough that rounding it once more gives
/// what float16 arithmetic would.
struct RoundToFloat16 {
  BATCHSCOPE_KERNEL static float rounded(float value) {
    constexpr uint32_t exponentBits = 0x7f800000;
    const uint32_t sign = bitCast<uint32_t>(value) & 0x80000000U;
    const auto size = bitCast<float>(bitCast<uint32_t>(value) ^ sign);
    const auto power = bitCast<float>(bitCast<uint32_t>(value) & exponentBits);
    // When `large` is added to the value, the sum keeps just those bits of the value that float16
    // has, and rounds ties to even.
    const float large = lesser(greater(power, 0x1p-14F), 0x1p15F) * 0x1p13F;
    const float cut = (size + large) - large;
    return bitCast<float>((cut > 65504 ? exponentBits : bitCast<uint32_t>(cut)) | sign);
  }
};

/// What a kernel sees of Terms.
struct TermsView {
  Span<const int64_t> weightRanks;
  Span<const int64_t> rowRanks;
  Span<const float> weights;
  Span<const float> table;
  int64_t channels;

  /// Calls `use(lane, weight, value)` for the two factors of each of the item's terms.
  template <int Width, class Use>
  BATCHSCOPE_KERNEL void forEachTerm(const GroupedPoints& groups, LaneItem<Width> item,
                                     const Use& use) const {
    groups.forEachPoint(item.row, [&](int64_t point) {
      const float weight = weights[weightRanks[point]];
      const int64_t first = rowRanks[point] * channels + item.column;
      if constexpr (Width * sizeof(float) == wideBytes) {
        const Lanes<float, Width> row = loadLanes<Width>(table, first, channels % Width == 0);
        for (int lane = 0; lane < Width; ++lane) {
          use(lane, weight, row.values[lane]);
        }
      } else {
        for (int lane = 0; lane < Width; ++lane) {
          use(lane, weight, table[first + lane]);
        }
      }
    });
  }
};

template <class Precision>
struct SumTerms {
  using Lane = float;
  static constexpr int weight = 16;

  GroupedPoints groups;
  TermsView terms;
  Span<float> sums;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    // With `= {}`, GCC clears it by a slow string instruction.
    float sum[Width];
    for (float& each : sum) {
      each = 0;
    }
    terms.forEachTerm(groups, item, [&](int lane, float factor, float value) {
      const float term = Precision::rounded(Precision::rounded(factor) * Precision::rounded(value));
      sum[lane] = Precision::rounded(sum[lane] + term);
    });
    for (int lane = 0; lane < Width; ++lane) {
      sums[item.row * terms.channels + item.column + lane] = sum[lane];
    }
  }
};

struct SumTermsExactly {
  using Lane = double;
  static constexpr int weight = 16;

  GroupedPoints groups;
  TermsView terms;
  Span<double> sums;
  Span<double> magnitudes;

  template <int Width>
  BATCHSCOPE_KERNEL void operator()(LaneItem<Width> item) const {
    double sum[Width] = {};
    double magnitude[Width] = {};
    terms.forEachTerm(groups, item, [&](int lane, double factor, double value) {
      sum[lane] += factor * value;
      magnitude[lane] += fabs(factor * value);
    });
    for (int lane = 0; lane < Width; ++lane) {
      sums[item.row * terms.channels + item.column + lane] = sum[lane];
      magnitudes[item.row * terms.channels + item.column + lane] = magnitude[lane];
    }
  }
};

/// What a kernel sees of DotTerms.
struct DotTermsView {
  Span<const int64_t> leftRanks;
  Span<const int64_t> rightRanks;
  Span<const float> left;
  Span<const float> right;
  int64_t channels;
};

/// Computes the dot product of each point. Each addition of a dot product waits for the one before,
/// so an item works on several points at once.
struct MultiplyRows {
  static constexpr int points = 8;
  static constexpr int weight = 64 * points;

  DotTermsView terms;
  Span<float> dots;

  BATCHSCOPE_KERNEL void operator()(int64_t item) const {
    int64_t leftRows[points];
    int64_t rightRows[points];
    for (int lane = 0; lane < points; ++lane) {
      const int64_t point = lesser(item * points + lane, dots.size() - 1);
      // A point that was left out takes row 0, and its term is never used.
      leftRows[lane] = greater<int64_t>(terms.leftRanks[point], 0) * terms.channels;
      rightRows[lane] = greater<int64_t>(terms.rightRanks[point], 0) * terms.channels;
    }

    Quad low{};
    Quad high{};
    const int64_t wideEnd = terms.channels - terms.channels % 4;
    for (int64_t channel = 0; channel < wideEnd; channel += 4) {
      low = addProducts(low, leftRows, rightRows, channel);
      high = addProducts(high, leftRows + 4, rightRows + 4, channel);
    }

    const float sums[points]{low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]};
    for (int lane = 0; lane < points; ++lane) {
      float sum = sums[lane];
      for (int64_t channel = wideEnd; channel < terms.channels; ++channel) {
        sum += terms.left[leftRows[lane] + channel] * terms.right[rightRows[lane] + channel];
      }
      if (item * points + lane < dots.size()) {
        dots[item * points + lane] = sum;
      }
    }
  }

  /// Adds the products of four channels, from `channel` on, to the sums of four points.
  BATCHSCOPE_KERNEL Quad addProducts(Quad sums, const int64_t* leftRows, const int64_t* rightRows,
                                     int64_t channel) const {
    const bool isAligned = terms.channels % 4 == 0;
    Quad products[4];
    for (int lane = 0; lane < 4; ++lane) {
      products[lane] = loadQuad(terms.left, leftRows[lane] + channel, isAligned) *
                       loadQuad(terms.right, rightRows[lane] + channel, isAligned);
    }
    transpose(products);
    return sums + products[0] + products[1] + products[2] + products[3];
  }
};

/// Stores each dot product at its key, and needs the keys to be distinct. A dot product starts at
/// +0 as a sum does, so it already equals the sum of that one term.
struct PlaceDots {
  Span<const int64_t> keys;
  Span<const float> dots;
  Span<float> sums;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const { sums[keys[point]] = dots[point]; }
};

struct SumGroupedDots {
  GroupedPoints groups;
  Span<const int64_t> keys;  ///< Each group has one key.
  Span<const float> dots;
  Span<float> sums;

  BATCHSCOPE_KERNEL void operator()(int64_t group) const {
    float sum = 0;
    groups.forEachPoint(group, [&](int64_t point) { sum += dots[point]; });
    sums[keys[group]] = sum;
  }
};

struct SumDotsExactly {
  static constexpr int weight = 64;

  GroupedPoints groups;
  DotTermsView terms;
  Span<double> sums;
  Span<double> magnitudes;

  BATCHSCOPE_KERNEL void operator()(int64_t group) const {
    double sum = 0;
    double magnitude = 0;
    groups.forEachPoint(group, [&](int64_t point) {
      const int64_t leftRow = terms.leftRanks[point] * terms.channels;
      const int64_t rightRow = terms.rightRanks[point] * terms.channels;
      double dot = 0;
      for (int64_t channel = 0; channel < terms.channels; ++channel) {
        const double product =
            double{terms.left[leftRow + channel]} * double{terms.right[rightRow + channel]};
        dot += product;
        magnitude += fabs(product);
      }
      sum += dot;
    });
    sums[group] = sum;
    magnitudes[group] = magnitude;
  }
};

}  // namespace batchscope::bev
