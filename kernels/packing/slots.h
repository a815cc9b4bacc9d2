#pragma once

// The second half of packing: the slots of a layout, and what is read off them. Devices agree
// exactly.

#include <cstdint>

#include "kernels/packing/tokens.h"

namespace batchscope::packing {

/// Where the sequences lie. There are fewer than 2^31 slots.
struct Placement {
  Layout layout = Layout::Thd;
  HostArray<int64_t> offsets;     ///< each sequence's slots, its padding included
  HostArray<int64_t> firstSlots;  ///< the slot of each sequence's first token
};

struct Slots {
  Buffer<const int64_t> ids;
  Buffer<const int64_t> labels;
  Buffer<const int64_t> positions;  ///< THD only
  Buffer<uint8_t> marks;            ///< SlotMark
  Buffer<const int32_t> tokenOfSlot;
  /// A token's first slot. For a token that takes none, the slot that it would have had.
  Buffer<const int32_t> slotOfToken;
};

Slots fillSlots(Device& device, const TokenRows& tokens, const MarkedTokens& marked,
                const SplicedRows& spliced, const Placement& placement);

struct RankSlots {
  Buffer<const int64_t> slots;
  Buffer<const int32_t> narrowSlots;  ///< the same numbers, as trainers store them
};

/// The slots of one context-parallel rank. Every offset must be a multiple of 2 * cp.
RankSlots listRankSlots(Device& device, const HostArray<int64_t>& offsets, int64_t cp,
                        int64_t rank);

/// For each slot, its row among the tokens' vectors followed by the replacements'; -1 on padding.
Buffer<const int64_t> locateVectors(Device& device, const Slots& slots, const MarkedTokens& marked,
                                    Span<const int64_t> firstReplacementRows);

/// The norm of each slot's vector. Adds SlotMark::NonFinite to `slotMarks` where it is due.
Buffer<const float> gatherNorms(Device& device, Span<const float> textNorms,
                                Span<const float> replacementNorms, Span<const int64_t> vectorRows,
                                Span<uint8_t> slotMarks);

/// The slots at which the ids of `pattern` begin, rising.
Buffer<const int64_t> findIds(Device& device, Span<const int64_t> ids,
                              Span<const int32_t> tokenOfSlot, Span<const int64_t> pattern);

}  // namespace batchscope::packing
