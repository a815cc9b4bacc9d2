#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/bev/pooling.h"
#include "kernels/bev/ranks.cuh"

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
    // Beside this, the adder keeps just the bits that float16 has, and rounds ties to even.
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
      const Lanes<float, Width> row =
          loadLanes<Width>(table, rowRanks[point] * channels + item.column, channels % Width == 0);
      for (int lane = 0; lane < Width; ++lane) {
        use(lane, weight, row.values[lane]);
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
    float sum[Width] = {};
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

template <class Real>
struct SumDots {
  static constexpr int weight = 64;

  GroupedPoints groups;
  Span<const int64_t> leftRanks;
  Span<const int64_t> rightRanks;
  Span<const float> left;
  Span<const float> right;
  int64_t channels;
  Span<Real> sums;
  Span<Real> magnitudes;  ///< only for float64

  BATCHSCOPE_KERNEL void operator()(int64_t group) const {
    Real sum = 0;
    Real magnitude = 0;
    groups.forEachPoint(group, [&](int64_t point) {
      const int64_t leftRow = leftRanks[point] * channels;
      const int64_t rightRow = rightRanks[point] * channels;
      Real dot = 0;
      for (int64_t channel = 0; channel < channels; ++channel) {
        const Real product = Real{left[leftRow + channel]} * Real{right[rightRow + channel]};
        dot += product;
        magnitude += greater(product, -product);
      }
      sum += dot;
    });
    sums[group] = sum;
    if constexpr (sizeof(Real) == sizeof(double)) {
      magnitudes[group] = magnitude;
    }
  }
};

}  // namespace batchscope::bev
