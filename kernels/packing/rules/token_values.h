#pragma once

#include "kernels/packing/rules/collated_slots.h"

namespace batchscope::packing {

/// Numbers for the last columns of a batch's rows, or one number for each row.
struct ValuesOnSlots {
  Span<const float> values;
  int64_t firstColumn = 0;
  bool isOfRows = false;
};

/// Lists the trained tokens whose value is NaN or infinite. For a row's value it lists the first
/// token of the row. The label at slot t asks for the token at t + shift. Devices agree exactly.
Buffer<const int64_t> listNonFinite(Device& device, const Segments& rows,
                                    const CollatedSlots& batch, const ValuesOnSlots& values,
                                    int64_t shift);

}  // namespace batchscope::packing
