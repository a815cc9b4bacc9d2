#pragma once

// These types are shared by the host's walk over the segments and the kernels that fill in the ids.
// A *token* here is a real one: padding is taken out first.

#include <cmath>
#include <cstdint>

#include "kernels/device/intrinsics.cuh"

namespace batchscope::positions {

struct TokenClass {
  enum : uint8_t {
    Image = 1,
    Video = 2,
    Start = 4,
    End = 8,
    OpensSegment = 16,

    Placeholder = Image | Video,
    Marker = Start | End,
  };
};

/// How a segment's tokens are numbered.
enum class Numbering : uint8_t {
  Text,
  ConstantText,    ///< All tokens get one position, as in TGI's CUDA kernel.
  Frames,          ///< Here t counts the steps.
  Binary32Time,    ///< Here t follows the seconds.
  FractionalTime,  ///< Here t follows the seconds, and is not rounded down.
  WholeSeconds,
  Binary64Time,
  Released53,        ///< This is the bug of transformers 5.3.0.
  Binary32Interval,  ///< Here the seconds are multiplied by the rate first.
};

struct Position {
  double t = 0;
  double h = 0;
  double w = 0;

  bool operator==(const Position&) const = default;

  BATCHSCOPE_KERNEL double on(int axis) const {
    const double spatial = axis == 1 ? h : w;
    return axis == 0 ? t : spatial;
  }
};

BATCHSCOPE_KERNEL double largestPositionIn(const Position& position) {
  return fmax(position.t, fmax(position.h, position.w));
}

/// All that it takes to number one segment.
struct SegmentLayout {
  double start = 0;
  int64_t steps = 1;
  int64_t height = 1;
  int64_t width = 1;
  double rate = 1;
  float seconds = 1;
  Numbering numbering = Numbering::Text;

  bool operator==(const SegmentLayout&) const = default;

  /// Returns how far t is past the start at a time step. Each rounding is part of a variant's
  /// definition.
  BATCHSCOPE_KERNEL double timeOf(int64_t step) const {
    const float product = static_cast<float>(step) * seconds * static_cast<float>(rate);
    const auto count = static_cast<double>(step);
    switch (numbering) {
      case Numbering::Binary32Time:
        return floor(double{product});
      case Numbering::Binary32Interval:
        return floor(double{static_cast<float>(step) * (seconds * static_cast<float>(rate))});
      case Numbering::FractionalTime:
        return product;
      case Numbering::WholeSeconds:
        return count * floor(double{seconds}) * rate;
      case Numbering::Binary64Time:
        return floor(count * (double{seconds} * rate));
      default:
        return count;
    }
  }

  BATCHSCOPE_KERNEL Position positionOf(int64_t token) const {
    if (numbering == Numbering::Text || numbering == Numbering::ConstantText) {
      const double position =
          numbering == Numbering::Text ? start + static_cast<double>(token) : start;
      return {position, position, position};
    }
    const int64_t line = quotientOf(token, width);
    const double across = start + static_cast<double>(token - line * width);
    if (numbering == Numbering::Released53) {
      const int64_t down = quotientOf(line, steps);
      return {start * floor(double{seconds}) * rate, start + static_cast<double>(down), across};
    }
    const int64_t step = quotientOf(line, height);
    return {start + timeOf(step), start + static_cast<double>(line - step * height), across};
  }
};

}  // namespace batchscope::positions
