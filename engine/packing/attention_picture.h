#pragma once

// Pictures of which slot may attend to which. Their cost follows the size of the picture, and never
// that of the batch.

#include <vector>

#include "engine/packing/batch_view.h"
#include "engine/packing/rules/families.h"

namespace batchscope::packing {

/// A square of cells over some slots of one row. Queries run down, and keys run across.
struct AttentionPicture {
  IndexRange slots;
  int64_t side = 0;  ///< It counts the cells along a side, which are at most one for each slot.
  std::vector<uint8_t> cells;  ///< Each cell has the PairMarks of all the pairs in it.

  IndexRange slotsOfLine(int64_t line) const {
    return {slots.begin + line * slots.size() / side,
            slots.begin + (line + 1) * slots.size() / side};
  }
};

enum class AttentionSource : uint8_t {
  Boundaries,
  StoredMask,
  /// A 0/1 mask hides the boundaries. The picture shows what follows if the model obeys it.
  PlainMask,
};

inline bool concernsAttention(const Finding& finding) {
  return finding.rule == &rules::maskCrossesBoundary || finding.rule == &rules::maskHidesPacking;
}

AttentionSource attentionSourceOf(const BatchView& view);

/// Returns the row of slots that a picture around `slot` can show.
IndexRange attentionRowAround(const BatchView& view, int64_t slot);

/// `slots` must lie in one row, as attentionRowAround gives it.
AttentionPicture pictureOfAttention(const BatchView& view, IndexRange slots, int64_t mostCells);

/// Returns the PairMark of two slots of one such row, or 0 if the query does not see the key.
uint8_t attentionBetween(const BatchView& view, int64_t query, int64_t key);

}  // namespace batchscope::packing
