#pragma once

#include <optional>

#include "engine/intake/offsets.h"
#include "kernels/intake/slot_facts.h"

namespace batchscope::intake {

struct Shard {
  int64_t count = 1;
  std::optional<int64_t> rank;
};

/// Returns whether positions start again exactly at the offsets, and never jump. Rows that are
/// shorter than their offsets were then cut off, and are no shard.
bool followUncutOffsets(Device& device, const Segments& rows,
                        const Buffer<const int64_t>& positions, const OffsetTensor& offsets);

/// Recognises one context-parallel rank's share of a batch by its positions: of each sequence, a
/// rank has one chunk and that chunk's mirror image. The count is 1 if it is none.
Shard findShard(Device& device, const Segments& rows, const Buffer<const int64_t>& positions,
                std::optional<int64_t> cp);

}  // namespace batchscope::intake
