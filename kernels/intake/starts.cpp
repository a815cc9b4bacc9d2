#include "kernels/intake/starts.h"

#include "kernels/common/convert.h"
#include "kernels/common/marks.h"

namespace batchscope::intake {

Buffer<uint8_t> markRunStarts(Device& device, const Segments& rows, Span<const int64_t> values,
                              int64_t step) {
  Buffer<uint8_t> marks(device, rows.items);
  launchRagged(device, rows, MarkRunStarts{values, step, marks});
  return marks;
}

Buffer<const uint8_t> markResets(Device& device, const Segments& rows,
                                 Span<const int64_t> positions, Span<const int64_t> mask,
                                 Span<const int64_t> base) {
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
