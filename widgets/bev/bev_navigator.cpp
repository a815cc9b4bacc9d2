#include "widgets/bev/bev_navigator.h"

#include <algorithm>

#include <QApplication>
#include <QClipboard>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "widgets/bev/bev_details.h"
#include "widgets/common/navigation.h"
#include "widgets/common/stepping.h"

namespace batchscope::widgets {
namespace {

bool isOnStrip(const BevState& state) {
  return state.wanted().page == bev::Page::Intervals;
}

/// Converts a step on screen into a step along the grid's x and y.
QPoint stepInGrid(const BevState& state, QPoint onScreen) {
  const MapFrame& frame = state.viewport().frame();
  return state.viewport().isInArrayOrder()
             ? onScreen
             : -onScreen.y() * frame.forward - onScreen.x() * frame.left();
}

int64_t steppedIn(const bev::Grid& grid, int64_t number, QPoint step) {
  bev::GridPlace place = grid.placeOf(number);
  place.x = std::clamp<int64_t>(place.x + step.x(), 0, grid.x - 1);
  place.y = std::clamp<int64_t>(place.y + step.y(), 0, grid.y - 1);
  return grid.cellAt(place);
}

void selectPoint(BevState& state, int64_t point) {
  if (point >= 0 && point < state.view().points.size()) {
    state.selection().select({Space::Points, IndexRange::one(point)});
  }
}

void stepSelection(BevState& state, QPoint step) {
  const BevFocus& focus = state.focus();
  if (!focus.points.empty() && isOnStrip(state)) {
    selectPoint(state, focus.points.begin + step.x());
  } else if (!focus.cells.empty()) {
    state.selection().select(
        {Space::Cells,
         IndexRange::one(steppedIn(state.grid(), focus.cells.front(), stepInGrid(state, step)))});
  } else if (!focus.pixels.empty()) {
    state.selection().select({Space::Pixels, IndexRange::one(steppedIn(state.frustum().pixelGrid(),
                                                                       focus.pixels.begin, step))});
  } else if (isOnStrip(state)) {
    selectPoint(state, static_cast<int64_t>(state.pointAxis().target().centre()));
  } else {
    const QPointF centre = state.viewport().centre();
    state.selection().select({Space::Cells, IndexRange::one(state.cellOfPlace(
                                                static_cast<int64_t>(centre.y()) * state.grid().x +
                                                static_cast<int64_t>(centre.x())))});
  }
}

/// Steps to the next or previous interval on the strip, or to the next or previous camera
/// elsewhere.
void stepSegment(BevState& state, int direction) {
  if (isOnStrip(state)) {
    selectPoint(state,
                nextIndex(state.view().strip.starts, state.focus().points, direction).value_or(-1));
    return;
  }
  const bev::Frustum& frustum = state.frustum();
  const IndexRange pixels = state.focus().pixels;
  const int64_t camera =
      pixels.empty() ? 0
                     : (pixels.begin / frustum.pixelsPerImage() + direction + frustum.cameras) %
                           frustum.cameras;
  const int64_t first =
      (state.choice().sample * frustum.cameras + camera) * frustum.pixelsPerImage();
  state.selection().select({Space::Pixels, {first, first + frustum.pixelsPerImage()}});
}

/// Steps through the first offenders of a finding, and then on to the next finding.
void stepFinding(BevState& state, int direction) {
  constexpr int64_t mostVisited = 20;
  const std::vector<Finding>& findings = state.view().findings;
  std::vector<std::pair<const Finding*, size_t>> stops;
  std::optional<int64_t> current;
  for (const Finding& finding : findings) {
    if (state.marks().areOf(finding)) {
      current = std::ssize(stops) + static_cast<int64_t>(state.marks().current);
    }
    for (int64_t number = 0; number < std::clamp<int64_t>(finding.offenders.size(), 1, mostVisited);
         ++number) {
      stops.emplace_back(&finding, number);
    }
  }
  if (!stops.empty()) {
    const int64_t from = current.value_or(direction > 0 ? -1 : 0);
    const auto [finding, number] =
        stops[(from + direction + std::ssize(stops)) % std::ssize(stops)];
    state.showOffender(*finding, number);
  }
}

QPointF anchorOf(const BevState& state) {
  if (state.focus().cells.empty()) {
    return state.viewport().centre();
  }
  return centreOf(state.grid().placeOf(state.focus().cells.front()));
}

/// Zooms, pans or fits.
void moveMap(Move move, BevState& state) {
  constexpr double zoomStep = 1.6;
  MapViewport& viewport = state.viewport();
  if (move == Move::FitAll) {
    viewport.fitAll();
  } else if (move == Move::PanLeft || move == Move::PanRight) {
    viewport.panBy(QPointF(stepInGrid(state, {directionOf(move), 0})) *
                   viewport.frame().cells.width() / viewport.zoom() / 5);
  } else {
    viewport.zoomAbout(anchorOf(state), move == Move::ZoomIn ? zoomStep : 1 / zoomStep);
  }
}

void frameFocus(BevState& state) {
  constexpr double cellsAcross = 12;
  MapViewport& viewport = state.viewport();
  if (isOnStrip(state) && !state.focus().points.empty()) {
    state.pointAxis().frame(state.focus().points, 40);
  } else if (!isOnStrip(state)) {
    viewport.zoomAbout(anchorOf(state),
                       viewport.frame().cells.width() / cellsAcross / viewport.zoom());
    viewport.centreOn(anchorOf(state));
  }
}

}  // namespace

void performInBev(Move move, BevState& state) {
  constexpr int pageCount = 4;
  switch (move) {
    case Move::ZoomIn:
    case Move::ZoomOut:
    case Move::FitAll:
    case Move::PanLeft:
    case Move::PanRight:
      if (isOnStrip(state)) {
        performOnAxis(move, state.pointAxis(), state.focus().points);
      } else {
        moveMap(move, state);
      }
      break;
    case Move::ZoomToTokens:
    case Move::FrameSelection:
      frameFocus(state);
      break;
    case Move::ClearSelection:
      state.selection().select({});
      state.clearMarks();
      break;
    case Move::PreviousElement:
    case Move::NextElement:
      stepSelection(state, {directionOf(move), 0});
      break;
    case Move::RowAbove:
    case Move::RowBelow:
      stepSelection(state, {0, directionOf(move)});
      break;
    case Move::PreviousSegment:
    case Move::NextSegment:
      stepSegment(state, directionOf(move));
      break;
    case Move::First:
    case Move::Last:
      selectPoint(state, move == Move::First ? 0 : state.view().points.size() - 1);
      break;
    case Move::PreviousFinding:
    case Move::NextFinding:
      stepFinding(state, directionOf(move));
      break;
    case Move::FirstDifference:
      if (const Finding* finding = comparedFinding(state.view())) {
        state.showOffender(*finding, 0);
      }
      break;
    case Move::Copy:
      QApplication::clipboard()->setText(detailsOf(state).text());
      break;
    case Move::NextView:
      state.choose(&bev::Choice::page,
                   static_cast<bev::Page>((static_cast<int>(state.wanted().page) + 1) % pageCount));
      break;
    case Move::ToggleCamera:
      if (!state.focus().pixels.empty()) {
        state.toggleCamera(state.focus().pixels.begin / state.frustum().pixelsPerImage() %
                           state.frustum().cameras);
      }
      break;
    default:
      performOnSelection(move, state.selection());
  }
}

void goToCell(BevState& state, std::string_view place) {
  const bev::Grid& grid = state.grid();
  const std::vector<std::string_view> parts = splitAtAny(place, ", []()");
  const Shape sizes =
      parts.size() == 1 ? Shape{grid.cells()} : Shape{grid.samples, grid.z, grid.y, grid.x};
  Shape indices = parts.size() == 1 ? Shape{0}
                                    : Shape{state.wanted().sample,
                                            std::max<int64_t>(state.wanted().level, 0), -1, -1};
  for (size_t part = 0; parts.size() <= sizes.size() && part < parts.size(); ++part) {
    indices[sizes.size() - parts.size() + part] = parseInteger(parts[part]).value_or(-1);
  }
  int64_t cell = 0;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (indices[axis] < 0 || indices[axis] >= sizes[axis]) {
      fail("There is no cell \"{}\". Give Y,X or B,Z,Y,X within {},{},{},{}, or a rank.", place,
           grid.samples, grid.z, grid.y, grid.x);
    }
    cell = cell * sizes[axis] + indices[axis];
  }
  if (parts.size() == 2) {
    state.selection().select({Space::Cells, IndexRange::one(cell)});
  } else {
    state.show({.cell = cell});
  }
}

}  // namespace batchscope::widgets
