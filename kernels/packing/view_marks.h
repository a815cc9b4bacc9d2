#pragma once

// The SlotMarks that views draw. Devices agree exactly.

#include <cstdint>

#include "kernels/device/launch.h"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

/// For the rows that were packed. Padding is what was dropped, and Trained is a target.
Buffer<const uint8_t> markSourceTokens(Device& device, Span<const uint8_t> tokenMarks);

/// They differ only in Trained: a slot has it if its label is live, a token if one asks for it.
struct CollatedMarks {
  Buffer<uint8_t> slots;
  Buffer<uint8_t> tokens;
};

CollatedMarks markCollatedSlots(Device& device, const Segments& rows, Span<const int64_t> ids,
                                Span<const uint8_t> facts, Span<const int64_t> placeholderIds,
                                int64_t shift);

}  // namespace batchscope::packing
