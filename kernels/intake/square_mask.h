#pragma once

// Attention masks that have an entry for each pair of slots. Devices agree exactly.

#include <cstdint>

#include "kernels/common/convert.h"
#include "kernels/device/launch.h"

namespace batchscope::intake {

/// 1 where a slot sees another, else 0, whether the mask is additive, says who sees, or says who
/// does not. `entries` holds whole squares.
Buffer<const uint8_t> readSquareMask(Device& device, const StoredElements& entries, int64_t side);

/// The ordinary 0/1 mask that it amounts to. `sees` has a square for each row, or one for all.
Buffer<const uint8_t> flagAttending(Device& device, const Segments& rows, Span<const uint8_t> sees,
                                    int64_t side);

}  // namespace batchscope::intake
