#include "widgets/common/navigation.h"

namespace batchscope::widgets {

int directionOf(Move move) {
  switch (move) {
    case Move::ZoomOut:
    case Move::PanLeft:
    case Move::PreviousElement:
    case Move::PreviousSegment:
    case Move::PreviousTurn:
    case Move::RowAbove:
    case Move::First:
    case Move::PreviousFinding:
    case Move::PreviousPeak:
    case Move::PreviousHit:
    case Move::Back:
      return -1;
    default:
      return 1;
  }
}

void performOnAxis(Move move, AxisView& axis, IndexRange selected) {
  if (move == Move::ZoomIn || move == Move::ZoomOut) {
    axis.zoomAround(selected, move == Move::ZoomIn ? 0.5 : 2);
  } else if (move == Move::PanLeft || move == Move::PanRight) {
    axis.panBy(directionOf(move) * axis.target().span / 5, Motion::Glide);
  } else if (move == Move::FitAll) {
    axis.fitAll();
  }
}

void performOnSelection(Move move, SelectionModel& selection) {
  if (move == Move::ClearSelection) {
    selection.select({});
  } else if (move == Move::Back) {
    selection.goBack();
  } else if (move == Move::Forward) {
    selection.goForward();
  }
}

}  // namespace batchscope::widgets
