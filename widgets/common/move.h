#pragma once

#include <cstdint>

namespace batchscope::widgets {

/// Set this property to true on a widget in which plain keys, such as the arrows, are to trigger
/// moves.
inline constexpr const char* takesMovesProperty = "takesMoves";

/// What the user can ask of any view by key or menu.
enum class Move : uint8_t {
  ZoomIn,
  ZoomOut,
  ZoomToTokens,
  FitAll,
  PanLeft,
  PanRight,
  FrameSelection,
  ClearSelection,
  PreviousElement,
  NextElement,
  PreviousSegment,
  NextSegment,
  PreviousTurn,
  NextTurn,
  RowAbove,
  RowBelow,
  First,
  Last,
  PreviousFinding,
  NextFinding,
  PreviousPeak,
  NextPeak,
  Find,
  PreviousHit,
  NextHit,
  Back,
  Forward,
  Copy,
  NextView,
  TogglePack,
  ToggleCamera,
  FirstDifference,
  WorstDifference,
};

}  // namespace batchscope::widgets
