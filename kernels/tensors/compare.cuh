#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/tensors/tiles.cuh"

namespace batchscope::tensors {

struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// How one pair of elements compares.
struct PairVerdict {
  bool differs = false;
  bool finite = true;
  double difference = 0;  ///< It is a - b.
  double b = 0;
};

/// Pairs of doubles, or, if `exactA` is not empty, of 64-bit integers.
struct Pairs {
  Span<const double> a;
  Span<const double> b;
  Span<const int64_t> exactA;
  Span<const int64_t> exactB;
  bool aIsUnsigned = false;
  bool bIsUnsigned = false;
  Tolerance tolerance;

  BATCHSCOPE_KERNEL int64_t size() const { return exactA.empty() ? a.size() : exactA.size(); }

  BATCHSCOPE_KERNEL PairVerdict judge(int64_t index) const {
    return exactA.empty() ? judgeDoubles(a[index], b[index])
                          : judgeIntegers(exactA[index], exactB[index]);
  }

  BATCHSCOPE_KERNEL PairVerdict judgeDoubles(double x, double y) const {
    if (!isFinite(x) || !isFinite(y)) {
      return {x != y && !(isNan(x) && isNan(y)), false, x - y, y};
    }
    return {fabs(x - y) > tolerance.absolute + tolerance.relative * fabs(y), true, x - y, y};
  }

  BATCHSCOPE_KERNEL PairVerdict judgeIntegers(int64_t x, int64_t y) const {
    const auto bitsX = static_cast<uint64_t>(x);
    const auto bitsY = static_cast<uint64_t>(y);
    const double realX = aIsUnsigned ? static_cast<double>(bitsX) : static_cast<double>(x);
    const double realY = bIsUnsigned ? static_cast<double>(bitsY) : static_cast<double>(y);
    if ((realX < 0) != (realY < 0)) {
      return {true, true, realX - realY, realY};
    }
    // With one sign, the bits order as the numbers do and their difference is exact.
    const double difference =
        bitsX >= bitsY ? static_cast<double>(bitsX - bitsY) : -static_cast<double>(bitsY - bitsX);
    return {x != y, true, difference, realY};
  }
};

struct Differences {
  int64_t count = 0;
  int64_t first = -1;
  int64_t worst = -1;  ///< This is the first of the differing pairs that are furthest apart.
  double worstGap = -1;
  /// Both maxima are taken over all finite pairs, whether or not they differ.
  double maxAbsolute = 0;
  double maxRelative = 0;

  BATCHSCOPE_KERNEL void merge(const Differences& other) {
    if (other.count > 0 && (count == 0 || other.first < first)) {
      first = other.first;
    }
    count += other.count;
    if (other.worstGap > worstGap || (other.worstGap == worstGap && other.worst < worst)) {
      worst = other.worst;
      worstGap = other.worstGap;
    }
    maxAbsolute = greater(maxAbsolute, other.maxAbsolute);
    maxRelative = greater(maxRelative, other.maxRelative);
  }
};

struct CompareTile {
  static constexpr int weight = elementsPerTile;

  Pairs pairs;
  int64_t firstIndex;
  Span<Differences> tiles;

  BATCHSCOPE_KERNEL void operator()(int64_t tile) const {
    Differences found;
    forEachOfTile(tile, pairs.size(), [&](int64_t index) {
      const PairVerdict verdict = pairs.judge(index);
      const double gap = verdict.finite ? fabs(verdict.difference) : HUGE_VAL;
      if (verdict.finite) {
        found.maxAbsolute = greater(found.maxAbsolute, gap);
        found.maxRelative =
            greater(found.maxRelative, verdict.b != 0 ? gap / fabs(verdict.b) : 0.0);
      }
      if (verdict.differs) {
        found.merge({1, firstIndex + index, firstIndex + index, gap});
      }
    });
    tiles[tile] = found;
  }
};

struct MapDifferences {
  Pairs pairs;
  Span<double> map;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const PairVerdict verdict = pairs.judge(index);
    map[index] = verdict.differs ? verdict.difference : 0;
  }
};

}  // namespace batchscope::tensors
