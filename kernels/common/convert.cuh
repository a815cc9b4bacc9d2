#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernels/common/elements.cuh"

namespace batchscope {

/// A `uint8_t` target is a flag: 1 where the element is not zero.
template <class Target>
struct Convert {
  ElementView source;
  Span<Target> target;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    source.withReader([&](const auto& read) {
      if constexpr (std::is_same_v<Target, uint8_t>) {
        target[index] = read(index) != 0 ? 1 : 0;
      } else {
        target[index] = static_cast<Target>(+read(index));
      }
    });
  }
};

/// Does the conversions that are common enough to be worth vectorising. Convert cannot be
/// vectorised, since it looks at the dtype for each element.
template <class Source, class Target>
struct Cast {
  Span<const Source> source;
  Span<Target> target;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    target[index] = static_cast<Target>(source[index]);
  }
};

/// Rounds one value as toWholeNumbers describes.
BATCHSCOPE_KERNEL int64_t wholeNumberOf(double value) {
  constexpr double limit = 0x1p62;
  if (!(fabs(value) < limit)) {
    return value > 0 ? INT64_MAX : INT64_MIN;
  }
  const auto cut = static_cast<int64_t>(value);
  const int64_t away = value < 0 ? -1 : 1;
  return static_cast<double>(cut) == value ? cut : cut + away;
}

struct RoundAwayFromZero {
  Span<const double> values;
  Span<int64_t> target;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    target[index] = wholeNumberOf(values[index]);
  }
};

}  // namespace batchscope
