#pragma once

#include <cstdint>

#include "engine/packing/pack_summary.h"

namespace batchscope::packing {

/// Context parallelism cuts each sequence into 2 * cp equal chunks. Rank r takes chunk r and its
/// mirror image, which evens out the work of causal attention.
struct CpChunk {
  IndexRange slots;
  int64_t sequence = 0;
  int64_t number = 0;  ///< within its sequence
  int64_t rank = 0;
  int64_t firstLocalSlot = 0;  ///< where it begins among its rank's slots
};

/// For cp above 1.
CpChunk chunkAt(const PackSummary& summary, int64_t slot);

/// The ranks that hold any of these slots. Neighbouring chunks have neighbouring ranks, so those
/// are always a range.
IndexRange ranksOf(const PackSummary& summary, IndexRange slots);

}  // namespace batchscope::packing
