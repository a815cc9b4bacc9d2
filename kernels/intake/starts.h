#pragma once

// Where spans start in a batch that stores no offsets. The marks are StartMark, and the first slot
// of a row always starts one. An empty mask hides nothing. Devices agree exactly.

#include <cstdint>

#include "kernels/device/launch.h"
#include "kernels/intake/starts.cuh"

namespace batchscope::intake {

/// Marks a start where a value is not the one before it plus `step`. Without values, each row is
/// one run.
Buffer<uint8_t> markRunStarts(Device& device, const Segments& rows, Span<const int64_t> values,
                              int64_t step);

/// Marks a start where an unmasked position equals the one number in `base`.
Buffer<const uint8_t> markResets(Device& device, const Segments& rows,
                                 Span<const int64_t> positions, Span<const int64_t> mask,
                                 Span<const int64_t> base);

Buffer<const uint8_t> flagZeroOnAllAxes(Device& device, const Segments& rows,
                                        Span<const int64_t> positions, AxisStrides strides);

/// Marks a start where an unmasked slot is at zero, and the unmasked slot before it in its row is
/// not.
Buffer<const uint8_t> markZeroResets(Device& device, const Segments& rows,
                                     Span<const uint8_t> atZero, const Buffer<const int64_t>& mask);

}  // namespace batchscope::intake
