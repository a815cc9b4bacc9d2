#pragma once

// The SlotMarks that views draw. Devices agree exactly.

#include <cstdint>

#include "kernels/device/launch.h"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

/// Returns a SlotMark for each token of the rows that were packed. A dropped token is marked
/// Padding, and a target is marked Trained.
Buffer<const uint8_t> markSourceTokens(Device& device, Span<const uint8_t> tokenMarks);

/// The two sets of marks differ only in Trained. A slot has it if its own label is live, and a
/// token has it if a live label asks for that token.
struct CollatedMarks {
  Buffer<uint8_t> slots;
  Buffer<uint8_t> tokens;
};

CollatedMarks markCollatedSlots(Device& device, const Segments& rows, Span<const int64_t> ids,
                                Span<const uint8_t> facts, Span<const int64_t> placeholderIds,
                                int64_t shift);

}  // namespace batchscope::packing
