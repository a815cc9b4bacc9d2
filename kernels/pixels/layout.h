#pragma once

#include <cstdint>

#include "kernels/device/span.h"

namespace batchscope::pixels {

/// Says where the values of a picture are stored. A picture is a row of *steps*, each of which
/// holds `depth` frames, cut into patches. A plain [3,H,W] image is one step of one patch.
struct PixelLayout {
  BATCHSCOPE_KERNEL int64_t patchCount() const { return patchesDown * patchesAcross; }

  BATCHSCOPE_KERNEL int64_t patchSize() const {
    return channels * depth * patchHeight * patchWidth;
  }

  BATCHSCOPE_KERNEL int64_t stepSize() const { return patchCount() * patchSize(); }

  /// Returns where a pixel's first channel is in its step. Patches come block by block, and a block
  /// has `merge` of them along each side.
  BATCHSCOPE_KERNEL int64_t offsetOf(int64_t frame, int64_t y, int64_t x) const {
    const int64_t down = y / patchHeight;
    const int64_t across = x / patchWidth;
    const int64_t block = down / merge * (patchesAcross / merge) + across / merge;
    const int64_t patch = (block * merge + down % merge) * merge + across % merge;
    return corner + patch * patchSize() + frame * frameStride + y % patchHeight * lineStride +
           x % patchWidth * pixelStride;
  }

  /// The picture has this size. If it is stored as one patch, the patch may be larger, and the rest
  /// of it is padding.
  int64_t height = 0;
  int64_t width = 0;
  int64_t patchHeight = 1;
  int64_t patchWidth = 1;
  int64_t patchesDown = 1;
  int64_t patchesAcross = 1;
  int64_t merge = 1;
  int64_t depth = 1;
  int64_t channels = 3;  ///< It is 3, or 1.
  int64_t channelStride = 0;
  int64_t frameStride = 0;
  int64_t lineStride = 0;
  int64_t pixelStride = 1;
  /// This many values of padding come before the first pixel. It is 0 unless there is one patch.
  int64_t corner = 0;
};

/// Turns a stored value into a level from 0 to 255, for each channel.
struct Levels {
  float scale[3];
  float offset[3];
};

/// The range of the finite values in each channel. A channel without any has least > most.
struct ChannelRanges {
  float least[3];
  float most[3];
};

}  // namespace batchscope::pixels
