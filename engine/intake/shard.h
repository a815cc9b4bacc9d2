#pragma once

#include <optional>
#include <vector>

#include "engine/intake/offsets.h"
#include "kernels/intake/slot_facts.h"

namespace batchscope::intake {

/// A sequence's positions start at no more than this. RoBERTa and its kin start at 2.
inline constexpr int64_t greatestBase = 2;

/// No more shards than this are guessed from the data.
inline constexpr int64_t mostGuessedShards = 64;

struct Shard {
  int64_t count = 1;
  std::optional<int64_t> rank;
};

/// Returns whether positions start again exactly at the offsets, and never jump. Rows that are
/// shorter than their offsets were then cut off, and are no shard.
bool followUncutOffsets(Device& device, const Segments& rows,
                        const Buffer<const int64_t>& positions, const OffsetTensor& offsets);

/// Returns a Seam for each slot. A seam is certain where positions jump to another value than 0.
/// One is possible at the middle of each stretch that was cut, and at its start unless the position
/// is 0.
Buffer<const uint8_t> markSeams(Device& device, const Segments& rows, Span<const int64_t> positions,
                                const HostArray<int64_t>& cutOffsets);

/// Returns whether positions that start again with each document show a zigzag over the whole row.
/// They then jump only at its middle, or do not open it with 0.
bool showRowZigzag(Device& device, const Segments& rows, const Buffer<const int64_t>& positions);

/// Recognises one context-parallel rank's share of a batch by its positions: of each sequence, a
/// rank has one chunk and that chunk's mirror image. The count is 1 if it is none.
Shard findShard(Device& device, const Segments& rows, const Buffer<const int64_t>& positions,
                std::optional<int64_t> cp);

/// What the positions of a batch without offsets show of how it may have been cut.
struct CutByPositions {
  Shard zigzag;  ///< If no row jumps, this is only a shard that the positions could belong to.
  /// In such a shard, these are the offsets of the whole batch's sequences, over all its rows.
  std::vector<int64_t> wholeOffsets;
  bool restartInRows = false;
  /// It is set if the positions jump to more than `greatestBase` elsewhere than at the start or the
  /// middle of a row.
  bool jumpElsewhere = false;
};

CutByPositions readCut(Device& device, const Segments& rows, const Buffer<const int64_t>& positions,
                       std::optional<int64_t> cp);

}  // namespace batchscope::intake
