#pragma once

#include <optional>

#include "engine/core/index_range.h"
#include "kernels/device/host_array.h"

namespace batchscope::packing {

/// Context parallelism cuts each piece of a batch into 2 * cp equal chunks. Rank r takes chunk r
/// and its mirror image, which evens out the work of causal attention.
struct CpSplit {
  int64_t cp = 1;
  std::optional<int64_t> chosenRank;
  HostArray<int64_t> pieces;  ///< the offsets of the sequences, or of the rows; all divide evenly
};

struct CpChunk {
  IndexRange slots;
  int64_t piece = 0;
  int64_t number = 0;  ///< within its piece
  int64_t rank = 0;
  int64_t firstLocalSlot = 0;  ///< where it begins among its rank's slots
};

/// For cp above 1.
CpChunk chunkAt(const CpSplit& split, int64_t slot);

/// The ranks that hold any of these slots. Neighbouring chunks have neighbouring ranks, so those
/// are always a range.
IndexRange ranksOf(const CpSplit& split, IndexRange slots);

}  // namespace batchscope::packing
