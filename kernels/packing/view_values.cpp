#include "kernels/packing/view_values.h"

#include "kernels/packing/view_values.cuh"

namespace batchscope::packing {

PlacedValues placeValues(Device& device, const Segments& rows, Span<const float> table,
                         const ValuePlacement& placement, Span<const uint8_t> slotMarks) {
  const Buffer<float> values(device, rows.items);
  const Buffer<uint8_t> marks(device, rows.items);
  launchRagged(device, rows, PlaceValues{table, placement, slotMarks, values, marks});
  return {values, marks};
}

}  // namespace batchscope::packing
