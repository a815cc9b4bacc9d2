#pragma once

// A kernel says what it saw of an element in a byte of marks. An element is *marked* if it has any
// of `bits`. Devices agree exactly.

#include <cstdint>

#include "kernels/device/buffer.h"

namespace batchscope {

int64_t countMarked(Device& device, Span<const uint8_t> marks, uint8_t bits);

/// The indices of the marked elements, rising.
Buffer<const int64_t> listMarked(Device& device, Span<const uint8_t> marks, uint8_t bits);

/// 1 for each marked element, else 0.
Buffer<const uint8_t> flagMarked(Device& device, Span<const uint8_t> marks, uint8_t bits);

}  // namespace batchscope
