#include "kernels/intake/starts.h"

#include "kernels/common/convert.h"
#include "kernels/common/marks.h"
#include "kernels/device/algorithms.h"

namespace batchscope::intake {

Buffer<uint8_t> markRunStarts(Device& device, const Segments& rows, Span<const int64_t> values,
                              int64_t step) {
  Buffer<uint8_t> marks(device, rows.items);
  launchRagged(device, rows, MarkRunStarts{values, step, marks});
  return marks;
}

int64_t leastUnmasked(Device& device, Span<const int64_t> values, Span<const int64_t> mask) {
  if (mask.empty()) {
    return reduce(device, values, Reduction::Min);
  }
  const Buffer<int64_t> visible(device, values.size());
  launch(device, values.size(), HideMasked{values, mask, INT64_MAX, visible});
  return reduce(device, visible, Reduction::Min);
}

Buffer<const uint8_t> markResets(Device& device, const Segments& rows,
                                 Span<const int64_t> positions, Span<const int64_t> mask,
                                 int64_t base) {
  const Buffer<uint8_t> marks(device, rows.items);
  launchRagged(device, rows, MarkResets{positions, mask, base, marks});
  return marks;
}

Buffer<const uint8_t> flagZeroOnAllAxes(Device& device, const Segments& rows,
                                        Span<const int64_t> positions, AxisStrides strides) {
  const Buffer<uint8_t> flags(device, rows.items);
  launchRagged(device, rows, FlagZeroOnAllAxes{positions, strides, flags});
  return flags;
}

Buffer<const uint8_t> markZeroResets(Device& device, const Segments& rows,
                                     Span<const uint8_t> atZero,
                                     const Buffer<const int64_t>& mask) {
  const Buffer<uint8_t> marks = markRunStarts(device, rows, {}, 0);
  Buffer<const int64_t> unmasked;
  if (!mask.empty()) {
    unmasked = listMarked(device, toFlags(device, {mask.as<const std::byte>(), DType::Int64}), 1);
  }
  launch(device, mask.empty() ? rows.items : unmasked.size(),
         MarkZeroResets{unmasked, atZero, rows.evenWidth(), marks});
  return marks;
}

}  // namespace batchscope::intake
