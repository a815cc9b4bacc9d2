#include "widgets/bev/map_view.h"

#include <cmath>

#include <QMouseEvent>

#include "widgets/bev/bev_details.h"
#include "widgets/bev/map_painter.h"
#include "widgets/common/move.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"
#include "widgets/common/view_heading.h"

namespace batchscope::widgets {

MapView::MapView(BevState& state, Shows shows, QWidget* parent)
    : QWidget(parent), state_(state), shows_(shows) {
  setAccessibleName(tr("Top-down map"));
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setProperty(takesMovesProperty, true);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  connect(&state, &BevState::focusChanged, this, &MapView::repaintAll);
  connect(&state, &BevState::sceneViewChanged, this, &MapView::repaintAll);
  connect(&state.viewport(), &MapViewport::changed, this, &MapView::repaintAll);
  connect(&state.selection(), &SelectionModel::hoverChanged, this, qOverload<>(&QWidget::update));
}

QPoint MapView::pointOfCell(int64_t y, int64_t x) const {
  return state_.viewport().toScreen(room()).map(centreOf({.y = y, .x = x})).toPoint();
}

QSize MapView::minimumSizeHint() const {
  return QSize(10, 10) * fontMetrics().height();
}

QRect MapView::room() const {
  const int line = fontMetrics().height();
  return rect().adjusted(line * 5 / 2, line + 6, -line / 2, -2 * line - 10);
}

QPointF MapView::cellsAt(QPointF point) const {
  return state_.viewport().toScreen(room()).inverted().map(point);
}

Selection MapView::cellAt(QPointF point) const {
  const QPointF at = cellsAt(point);
  const QSizeF cells = state_.viewport().frame().cells;
  if (!state_.hasResult() || !room().contains(point.toPoint()) || at.x() < 0 || at.y() < 0 ||
      at.x() >= cells.width() || at.y() >= cells.height()) {
    return {};
  }
  return {Space::Cells,
          IndexRange::one(state_.cellOfPlace(static_cast<int64_t>(at.y()) * state_.grid().x +
                                             static_cast<int64_t>(at.x())))};
}

void MapView::repaintAll() {
  still_.clear();
  update();
}

void MapView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setFont(scaledFont(font(), 0.92));
  const ColouredLayer colours =
      state_.hasResult() ? ColouredLayer::ofMap(state_, shows_) : ColouredLayer();
  if (colours.layer == nullptr) {
    return;
  }
  still_.draw(painter, *this, [&](QPainter& cached) { paintStill(cached, colours); });
  const MapPainter map(painter, state_, room());
  if (hasFocus()) {
    paintOutline(painter, map.frame().adjusted(-2, -2, 2, 2), translucent(theme().accent, 0.7), 2);
  }
  const Selection hovered = state_.selection().hovered();
  if (const auto place =
          hovered.space == Space::Cells ? state_.placeOfCell(hovered.range.begin) : std::nullopt) {
    painter.setClipRect(map.frame());
    map.paintOutlineOf(*place, 1);
    paintReadout(painter, map.frame(),
                 readoutOfPlace(state_, *place, colours.layer->values[*place]));
  }
}

void MapView::paintStill(QPainter& painter, const ColouredLayer& colours) const {
  const bool isOwn = shows_ == Shows::Own;
  const MapPainter map(painter, state_, room());
  painter.fillRect(rect(), theme().canvas);
  map.paintAxes(isOwn);
  paintKey(painter, map.captioned(), colours);
  painter.setClipRect(map.frame());
  map.paintCells(colours);
  painter.setRenderHint(QPainter::Antialiasing);
  // In a comparison the car would hide the fullest cells, which are the likeliest to be wrong.
  if (isOwn) {
    if (state_.sceneView().hasLidar) {
      map.paintScene();
    }
    map.paintWedges();
    map.paintCar();
    map.paintMarks();
  }
  map.paintFocus();
  if (const QString note = noteOnRig(state_); isOwn && !note.isEmpty()) {
    paintNote(painter, map.captioned(), note);
  }
}

void MapView::paintKey(QPainter& painter, const QRect& frame, const ColouredLayer& colours) const {
  const int line = painter.fontMetrics().height();
  const bool isOwn = shows_ == Shows::Own;
  QRect key(0, frame.bottom() + line + 7,
            std::min(12 * line, isOwn ? frame.width() * 3 / 5 : frame.width()), line);
  key.moveRight(frame.right());
  colours.paintKey(painter, key);

  std::vector<LegendEntry> legend;
  if (isOwn) {
    legend.push_back({tr("no points"), emptyCellBrush()});
  }
  if (colours.layer->nonFinite > 0) {
    legend.insert(legend.end(), {{"+ Inf", theme().warning}, {"× NaN", theme().nonFinite}});
  }
  QRect text(frame.left(), frame.top() - line - 3, frame.width(), line);
  for (const LegendEntry& entry : legend) {
    const QRect swatch(text.right() - painter.fontMetrics().horizontalAdvance(entry.name) - line,
                       text.top() + 2, line - 4, line - 4);
    painter.fillRect(swatch, entry.fill);
    painter.setPen(theme().mutedText);
    painter.drawText(text, Qt::AlignRight, entry.name);
    text.setRight(swatch.left() - line / 2);
  }
}

void MapView::paintNote(QPainter& painter, const QRect& frame, const QString& text) {
  const QRect box = painter.fontMetrics().boundingRect(frame.adjusted(10, 0, -10, -8),
                                                       Qt::AlignBottom | Qt::TextWordWrap, text);
  painter.setClipping(false);
  painter.fillRect(box.adjusted(-5, -3, 5, 3), translucent(theme().canvas, 0.9));
  painter.setPen(theme().text);
  painter.drawText(box, Qt::TextWordWrap, text);
}

/// Paints the readout in a corner that the pointer is not in.
void MapView::paintReadout(QPainter& painter, const QRect& frame, const QString& text) const {
  QRect box =
      painter.fontMetrics().boundingRect(QRect(), Qt::AlignLeft, text).adjusted(0, 0, 12, 8);
  box.moveTopLeft(frame.topLeft() + QPoint(6, 6));
  if (underMouse() && box.adjusted(-8, -8, 24, 24).contains(lastPoint_.toPoint())) {
    box.moveBottom(frame.bottom() - 6);
  }
  painter.setClipping(false);
  painter.fillRect(box, translucent(theme().canvas, 0.93));
  paintOutline(painter, box, theme().border, 1);
  painter.setPen(theme().text);
  painter.drawText(box.adjusted(6, 4, 0, 0), Qt::AlignLeft, text);
}

void MapView::changeEvent(QEvent* event) {
  still_.clear();
  QWidget::changeEvent(event);
}

void MapView::mousePressEvent(QMouseEvent* event) {
  lastPoint_ = event->position();
  isDragging_ = false;
}

void MapView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  if (event->buttons() == Qt::NoButton) {
    lastPoint_ = point;
    state_.selection().hover(cellAt(point));
  } else if (isDragging_ || isDrag(lastPoint_, point)) {
    isDragging_ = true;
    setCursor(Qt::ClosedHandCursor);
    state_.viewport().panBy(cellsAt(lastPoint_) - cellsAt(point));
    lastPoint_ = point;
  }
}

void MapView::mouseReleaseEvent(QMouseEvent* event) {
  unsetCursor();
  if (!isDragging_ && event->button() == Qt::LeftButton) {
    state_.selection().select(cellAt(event->position()));
  }
}

void MapView::wheelEvent(QWheelEvent* event) {
  state_.viewport().zoomAbout(cellsAt(event->position()), std::pow(1.4, notchesOf(*event).y()));
}

void MapView::leaveEvent(QEvent* /*event*/) {
  state_.selection().hover({});
}

}  // namespace batchscope::widgets
