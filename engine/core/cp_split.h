#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "engine/core/index_range.h"
#include "engine/core/settings.h"
#include "kernels/device/host_array.h"

namespace batchscope {

/// How context parallelism cuts a row.
enum class Cut : uint8_t { Sequences, Row, Slices };

inline constexpr std::array allCuts{Cut::Sequences, Cut::Row, Cut::Slices};

std::string_view nameOf(Cut cut);

/// Returns the cut that --cut names, if it is given.
std::optional<Cut> statedCut(const Settings& settings);

/// Returns words such as "a zigzag in each sequence".
std::string_view descriptionOf(Cut cut);

/// How context parallelism shares out the slots of a batch. A zigzag cuts each piece into 2 * cp
/// equal chunks, and rank r takes chunk r and its mirror image, which evens out the work of causal
/// attention. Otherwise each piece has cp chunks, and rank r takes chunk r.
struct CpSplit {
  int64_t cp = 1;
  std::optional<int64_t> chosenRank;
  /// These are the offsets of the sequences, or of the rows. All pieces divide evenly.
  HostArray<int64_t> pieces;
  bool isZigzag = true;
  int64_t rows = 1;  ///< It is known only for a batch that was joined.

  /// Returns the slots in each row of a shard.
  int64_t localWidth() const { return pieces[pieces.size() - 1] / rows / cp; }

  int64_t chunksOfPiece() const { return isZigzag ? 2 * cp : cp; }
};

struct CpChunk {
  IndexRange slots;
  int64_t piece = 0;
  int64_t number = 0;  ///< It counts within its piece.
  int64_t rank = 0;
  int64_t firstLocalSlot = 0;  ///< The chunk begins here among its rank's slots.

  int64_t localSlotOf(int64_t slot) const { return firstLocalSlot + slot - slots.begin; }
};

/// Returns the chunk that holds a slot, for cp above 1.
CpChunk chunkAt(const CpSplit& split, int64_t slot);

/// Returns the slot of the whole batch that a rank has at one of its own slots.
int64_t wholeSlotOf(const CpSplit& split, int64_t rank, int64_t localSlot);

/// Returns the least range that has all ranks that hold any of these slots.
IndexRange ranksOf(const CpSplit& split, IndexRange slots);

}  // namespace batchscope
