#pragma once

// This is the second half of packing, which fills the slots of a layout and reads results off them.
// Devices agree exactly.

#include <cstdint>

#include "kernels/packing/tokens.h"

namespace batchscope::packing {

/// Where the sequences lie. There are fewer than 2^31 slots.
struct Placement {
  Layout layout = Layout::Thd;
  HostArray<int64_t> offsets;     ///< They bound each sequence's slots, its padding included.
  HostArray<int64_t> firstSlots;  ///< Each sequence has its first token in this slot.
};

struct Slots {
  Buffer<const int64_t> ids;
  Buffer<const int64_t> labels;
  Buffer<const int64_t> positions;  ///< It is empty unless the layout is THD.
  Buffer<uint8_t> marks;            ///< Each slot has a SlotMark.
  Buffer<const int32_t> tokenOfSlot;
  /// It has each token's first slot. For a token that takes none, it has the slot that it would
  /// have had.
  Buffer<const int32_t> slotOfToken;
};

Slots fillSlots(Device& device, const TokenRows& tokens, const MarkedTokens& marked,
                const SplicedRows& spliced, const Placement& placement);

struct RankSlots {
  Buffer<const int64_t> slots;
  /// These are the same numbers in int32, as trainers store them.
  Buffer<const int32_t> narrowSlots;
};

/// Lists the slots of one context-parallel rank. Every offset must be a multiple of 2 * cp.
RankSlots listRankSlots(Device& device, const HostArray<int64_t>& offsets, int64_t cp,
                        int64_t rank);

/// Returns the row of each slot's vector, or -1 for padding. The rows count the tokens' vectors
/// first, and then those of the replacements.
Buffer<const int64_t> locateVectors(Device& device, const Slots& slots, const MarkedTokens& marked,
                                    Span<const int64_t> firstReplacementRows);

/// Returns the norm of each slot's vector. Adds SlotMark::NonFinite to `slotMarks` where it is due.
Buffer<const float> gatherNorms(Device& device, Span<const float> textNorms,
                                Span<const float> replacementNorms, Span<const int64_t> vectorRows,
                                Span<uint8_t> slotMarks);

/// Lists the slots at which the ids of `pattern` begin, in rising order.
Buffer<const int64_t> findIds(Device& device, Span<const int64_t> ids,
                              Span<const int32_t> tokenOfSlot, Span<const int64_t> pattern);

}  // namespace batchscope::packing
