#pragma once

#include <optional>
#include <span>

#include "widgets/common/move.h"
#include "widgets/packing/packed_lanes_view.h"
#include "widgets/packing/source_rows_view.h"

namespace batchscope::widgets {

/// Carries out moves in the packing views. Zooming and stepping act on the view that has the focus.
class PackingNavigator {
 public:
  PackingNavigator(PackingState& state, PackedLanesView& lanes, SourceRowsView& rows)
      : state_(state), lanes_(lanes), rows_(rows) {}

  /// There must be a result.
  void perform(Move move);

  /// Selects slots, and zooms so that they can be read.
  void goToSlots(IndexRange slots);
  void goToToken(int64_t token);

 private:
  Space focusedSpace() const { return rows_.hasFocus() ? Space::Tokens : Space::Slots; }

  AxisCanvas& focusedView() const;

  /// These return the selection in the focused view's own indices, and as a range on that view's
  /// axis.
  IndexRange selected() const;
  IndexRange selectedOnAxis() const;
  std::span<const int64_t> segmentOffsets() const;

  void frameSelection();
  void selectElement(int64_t element);
  void stepElement(int direction);
  void stepSegment(int direction);
  void stepTurn(int direction);
  void stepRow(int direction);
  void stepFinding(int direction);
  void stepPeak(int direction);
  void stepHit(int direction);

  PackingState& state_;
  PackedLanesView& lanes_;
  SourceRowsView& rows_;
};

}  // namespace batchscope::widgets
