#pragma once

// Who may attend to whom, at the cost of the picture and never of the batch.

#include <vector>

#include "engine/packing/batch_view.h"
#include "engine/packing/rules/families.h"

namespace batchscope::packing {

/// A square of cells over some slots of one row: queries down, keys across.
struct AttentionPicture {
  IndexRange slots;
  int64_t side = 0;            ///< at most one cell for each slot
  std::vector<uint8_t> cells;  ///< the PairMarks of any pair in each

  IndexRange slotsOfLine(int64_t line) const {
    return {slots.begin + line * slots.size() / side,
            slots.begin + (line + 1) * slots.size() / side};
  }
};

enum class AttentionSource : uint8_t {
  Boundaries,
  StoredMask,
  PlainMask,  ///< one that hides the boundaries, in case the model obeys it
};

inline bool concernsAttention(const Finding& finding) {
  return finding.rule == &rules::maskCrossesBoundary || finding.rule == &rules::maskHidesPacking;
}

AttentionSource attentionSourceOf(const BatchView& view);

/// The slots that a picture around `slot` can show.
IndexRange attentionRowAround(const BatchView& view, int64_t slot);

/// `slots` must lie in one such row.
AttentionPicture pictureOfAttention(const BatchView& view, IndexRange slots, int64_t mostCells);

/// The PairMark of two slots of one such row, or 0.
uint8_t attentionBetween(const BatchView& view, int64_t query, int64_t key);

}  // namespace batchscope::packing
