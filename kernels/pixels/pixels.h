#pragma once

// Measuring and restoring the pictures that a model is fed. Devices agree exactly.

#include "kernels/device/launch.h"
#include "kernels/pixels/layout.h"

namespace batchscope::pixels {

/// Returns the ranges of some bands of lines, which together cover one step without its padding.
Buffer<const ChannelRanges> measureBands(Device& device, const PixelLayout& layout,
                                         Span<const float> step);

/// Returns 1 for each value that is NaN or infinite, or no marks at all if there is none.
Buffer<const uint8_t> markNonFinite(Device& device, Span<const float> values);

/// Returns one frame of a step as [height, width, 3] bytes. If that is smaller than the picture,
/// each pixel is a mean. A pixel that is not finite comes out magenta.
Buffer<const uint8_t> restoreFrame(Device& device, const PixelLayout& layout,
                                   Span<const float> step, int64_t frame, const Levels& levels,
                                   int64_t height, int64_t width);

/// Returns how far a mask's set part reaches from its top, left, bottom and right edge. All four
/// are 0 if nothing is set.
Buffer<const int64_t> measureMask(Device& device, Span<const uint8_t> mask, int64_t height,
                                  int64_t width);

struct PlaceholderMark {
  static constexpr uint8_t holds = 1;
  static constexpr uint8_t startsRun = 2;
  static constexpr uint8_t endsRun = 4;
  static constexpr uint8_t isAttended = 8;
};

/// Marks the slots that hold an id. `mask` may be empty.
Buffer<const uint8_t> markPlaceholders(Device& device, Span<const int64_t> ids,
                                       Span<const uint8_t> mask, int64_t width, int64_t id);

}  // namespace batchscope::pixels
