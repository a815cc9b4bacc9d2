#include "kernels/pixels/pixels.h"

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/pixels/pixels.cuh"

namespace batchscope::pixels {

Buffer<const ChannelRanges> measureBands(Device& device, const PixelLayout& layout,
                                         Span<const float> step) {
  constexpr int64_t pixelsPerBand = 1024;
  const int64_t linesPerBand = divideRoundingUp(pixelsPerBand, layout.patchWidth);
  const int64_t bandsPerPatch =
      divideRoundingUp(lesser(layout.patchHeight, layout.height), linesPerBand);
  const Buffer<ChannelRanges> ranges(device, layout.patchCount() * bandsPerPatch);
  launch(device, ranges.size(), MeasureBand{layout, linesPerBand, bandsPerPatch, step, ranges});
  return ranges;
}

Buffer<const uint8_t> markNonFinite(Device& device, Span<const float> values) {
  const Buffer<uint8_t> marks(device, values.size());
  launch(device, marks.size(), MarkNonFinite{values, marks});
  return countMarked(device, marks, 1) > 0 ? marks : Buffer<uint8_t>();
}

Buffer<const uint8_t> restoreFrame(Device& device, const PixelLayout& layout,
                                   Span<const float> step, int64_t frame, const Levels& levels,
                                   int64_t height, int64_t width) {
  const Buffer<uint8_t> restored(device, 3 * height * width);
  launch(device, height * width,
         RestorePixel{layout, step, frame, levels, height, width, restored});
  return restored;
}

Buffer<const int64_t> measureMask(Device& device, Span<const uint8_t> mask, int64_t height,
                                  int64_t width) {
  const Buffer<int64_t> reach = filled(device, 4, 0);
  launch(device, height, MeasureMask{mask, height, width, reach});
  return reach;
}

Buffer<const uint8_t> markPlaceholders(Device& device, Span<const int64_t> ids,
                                       Span<const uint8_t> mask, int64_t width, int64_t id) {
  const Buffer<uint8_t> marks(device, ids.size());
  launch(device, marks.size(), MarkPlaceholder{ids, mask, width, id, marks});
  return marks;
}

}  // namespace batchscope::pixels
