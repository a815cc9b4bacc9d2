#pragma once

// Lays a tensor's numbers under the slots that they belong to. Devices agree exactly.

#include <cstdint>

#include "kernels/device/launch.h"
#include "kernels/packing/value_marks.h"

namespace batchscope::packing {

struct PlacedValues {
  Buffer<const float> values;  ///< It is NaN wherever the mark is not Finite.
  Buffer<const uint8_t> marks;
};

PlacedValues placeValues(Device& device, const Segments& rows, Span<const float> table,
                         const ValuePlacement& placement, Span<const uint8_t> slotMarks);

}  // namespace batchscope::packing
