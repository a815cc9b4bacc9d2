#pragma once

#include "kernels/device/intrinsics.cuh"
#include "kernels/pixels/pixels.h"

namespace batchscope::pixels {

/// Turns the bits of a float into an integer of the same order, or back. Unlike floats, integers
/// let a compiler vectorise a search for the least and the most.
BATCHSCOPE_KERNEL int32_t inOrder(int32_t bits) {
  return bits < 0 ? bits ^ INT32_MAX : bits;
}

BATCHSCOPE_KERNEL bool areFiniteBits(int32_t bits) {
  constexpr int32_t exponent = 0x7f800000;
  return (bits & exponent) != exponent;
}

/// Runs over the bands of each patch.
struct MeasureBand {
  static constexpr int weight = 1024;

  struct Range {
    int32_t least = inOrder(bitCast<int32_t>(FLT_MAX));
    int32_t most = inOrder(bitCast<int32_t>(-FLT_MAX));
  };

  PixelLayout layout;
  int64_t linesPerBand;
  int64_t bandsPerPatch;
  Span<const float> step;
  Span<ChannelRanges> ranges;

  BATCHSCOPE_KERNEL void operator()(int64_t band) const {
    const int64_t top = band % bandsPerPatch * linesPerBand;
    const int64_t first =
        layout.corner + band / bandsPerPatch * layout.patchSize() + top * layout.lineStride;
    int64_t lines = lesser(linesPerBand, lesser(layout.patchHeight, layout.height) - top);
    int64_t length = lesser(layout.patchWidth, layout.width);
    if (layout.lineStride == length * layout.pixelStride) {
      length *= lines;
      lines = 1;
    }
    for (int channel = 0; channel < 3; ++channel) {
      Range range;
      for (int64_t frame = 0; frame < layout.depth; ++frame) {
        for (int64_t line = 0; line < lines; ++line) {
          const int64_t start = first + channel * layout.channelStride +
                                frame * layout.frameStride + line * layout.lineStride;
          range = layout.pixelStride == 1 ? widened(range, start, length, 1)
                                          : widened(range, start, length, layout.pixelStride);
        }
      }
      ranges[band].least[channel] = bitCast<float>(inOrder(range.least));
      ranges[band].most[channel] = bitCast<float>(inOrder(range.most));
    }
  }

  BATCHSCOPE_KERNEL Range widened(Range range, int64_t start, int64_t length,
                                  int64_t stride) const {
    int32_t least = range.least;
    int32_t most = range.most;
    for (int64_t pixel = 0; pixel < length; ++pixel) {
      const auto bits = bitCast<int32_t>(step[start + pixel * stride]);
      const int32_t finite = -static_cast<int32_t>(areFiniteBits(bits));
      least = lesser(least, (inOrder(bits) & finite) | (INT32_MAX & ~finite));
      most = greater(most, (inOrder(bits) & finite) | (INT32_MIN & ~finite));
    }
    return {least, most};
  }
};

struct MarkNonFinite {
  Span<const float> values;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    marks[index] = bitsIf(!areFiniteBits(bitCast<int32_t>(values[index])), 1);
  }
};

/// Runs over the pixels of the result.
struct RestorePixel {
  static constexpr int weight = 32;
  /// A pixel is the mean of at most this many stored ones along each side.
  static constexpr int64_t mostSamples = 4;

  PixelLayout layout;
  Span<const float> step;
  int64_t frame;
  Levels levels;
  int64_t height;
  int64_t width;
  Span<uint8_t> restored;

  BATCHSCOPE_KERNEL void operator()(int64_t pixel) const {
    const int64_t down = lesser(divideRoundingUp(layout.height, height), mostSamples);
    const int64_t across = lesser(divideRoundingUp(layout.width, width), mostSamples);
    float sums[3] = {};
    for (int64_t sample = 0; sample < down * across; ++sample) {
      const int64_t y = (pixel / width * down + sample / across) * layout.height / (height * down);
      const int64_t x =
          (pixel % width * across + sample % across) * layout.width / (width * across);
      const int64_t offset = layout.offsetOf(frame, y, x);
      for (int channel = 0; channel < 3; ++channel) {
        sums[channel] += step[offset + channel * layout.channelStride];
      }
    }
    const bool isSound = isFinite(sums[0]) && isFinite(sums[1]) && isFinite(sums[2]);
    for (int channel = 0; channel < 3; ++channel) {
      const float mean = sums[channel] / static_cast<float>(down * across);
      const float level = mean * levels.scale[channel] + levels.offset[channel] + 0.5F;
      const float magenta = channel == 1 ? 0 : 255;
      restored[3 * pixel + channel] =
          static_cast<uint8_t>(isSound ? lesser(greater(0.0F, level), 255.0F) : magenta);
    }
  }
};

/// Runs over the lines.
struct MeasureMask {
  static constexpr int weight = 256;

  Span<const uint8_t> mask;
  int64_t height;
  int64_t width;
  Span<int64_t> reach;

  BATCHSCOPE_KERNEL void operator()(int64_t line) const {
    int64_t end = width;
    while (end > 0 && mask[line * width + end - 1] == 0) {
      --end;
    }
    if (end == 0) {
      return;
    }
    int64_t begin = 0;
    while (mask[line * width + begin] == 0) {
      ++begin;
    }
    atomically<Atomic::Max>(reach[0], line + 1);
    atomically<Atomic::Max>(reach[1], end);
    atomically<Atomic::Max>(reach[2], height - line);
    atomically<Atomic::Max>(reach[3], width - begin);
  }
};

struct MarkPlaceholder {
  Span<const int64_t> ids;
  Span<const uint8_t> mask;
  int64_t width;
  int64_t id;
  Span<uint8_t> marks;

  BATCHSCOPE_KERNEL void operator()(int64_t slot) const {
    if (ids[slot] != id) {
      marks[slot] = 0;
      return;
    }
    const int64_t column = slot % width;
    marks[slot] = PlaceholderMark::holds |
                  bitsIf(column == 0 || ids[slot - 1] != id, PlaceholderMark::startsRun) |
                  bitsIf(column + 1 == width || ids[slot + 1] != id, PlaceholderMark::endsRun) |
                  bitsIf(mask.empty() || mask[slot] != 0, PlaceholderMark::isAttended);
  }
};

}  // namespace batchscope::pixels
