#include "widgets/tensors/heat_map_view.h"

#include <algorithm>
#include <cmath>

#include <QMouseEvent>

#include "engine/core/text.h"
#include "widgets/common/axis_canvas.h"
#include "widgets/common/navigation.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

IndexRange spanning(IndexRange a, IndexRange b) {
  return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

/// Returns a sign for a value that is not finite or is beyond the scale, for when the number does
/// not fit its cell.
QString glyphOf(double value, const ColourScale& scale) {
  if (!std::isfinite(value)) {
    return nonFiniteGlyphOf(value);
  }
  if (value > scale.high || value < scale.low) {
    return value > scale.high ? "▲" : "▼";
  }
  return {};
}

}  // namespace

HeatMapView::HeatMapView(CellText toolTipOf, QWidget* parent)
    : QWidget(parent), toolTipOf_(std::move(toolTipOf)) {
  setAccessibleName(tr("Heat map"));
  setAccessibleDescription(tr("The Table button shows the same values as a table."));
  setFocusPolicy(Qt::StrongFocus);
  setProperty(takesMovesProperty, true);
  setMinimumHeight(6 * fontMetrics().height());
  for (const AxisView* axis : {&rows_, &columns_}) {
    connect(axis, &AxisView::changed, this, &HeatMapView::askForBlocks);
  }
}

void HeatMapView::setTable(std::shared_ptr<const tensors::Table> table) {
  const bool sameShape =
      table && table_ && table->rows() == table_->rows() && table->columns() == table_->columns();
  table_.reset();
  widest_ = latest_ = {};
  wanted_ = {};
  dragAnchor_ = {};
  recolour();
  if (!sameShape) {
    selection_ = {};
    rows_.reset(table ? table->rows() : 0);
    columns_.reset(table ? table->columns() : 0);
  }
  table_ = std::move(table);
  askForBlocks();
}

void HeatMapView::setPlaceholder(const QString& text) {
  placeholder_ = text;
  update();
}

void HeatMapView::setColourScale(const ColourScale& scale) {
  scale_ = scale;
  recolour();
}

void HeatMapView::setBlocks(tensors::BlockMap blocks) {
  latest_ = std::move(blocks);
  latestPicture_ = HeatPicture(latest_, scale_);
  if (latest_.grid.rows * latest_.grid.columns >= widest_.grid.rows * widest_.grid.columns) {
    widest_ = latest_;
    widestPicture_ = latestPicture_;
  }
  update();
}

void HeatMapView::recolour() {
  widestPicture_ = HeatPicture(widest_, scale_);
  latestPicture_ = HeatPicture(latest_, scale_);
  update();
}

void HeatMapView::select(CellRange cells) {
  if (std::exchange(selection_, cells) != cells) {
    update();
    Q_EMIT selectionChanged();
  }
}

void HeatMapView::goTo(int64_t row, int64_t column) {
  select(CellRange::one(row, column));
  rows_.frame(selection_.rows, rowScale().width / readableCell().height());
  columns_.frame(selection_.columns, columnScale().width / readableCell().width());
}

void HeatMapView::perform(Move move) {
  const QRect inSight = rectOfCells(selection_) & mapRect();
  const QPointF centre =
      QRectF(selection_.empty() || inSight.isEmpty() ? mapRect() : inSight).center();
  switch (move) {
    case Move::ZoomIn:
    case Move::ZoomOut:
      zoom(centre, move == Move::ZoomIn ? 2 : 0.5);
      break;
    case Move::FitAll:
      rows_.fitAll();
      columns_.fitAll();
      break;
    case Move::PanLeft:
    case Move::PanRight:
      performOnAxis(move, columns_, selection_.columns);
      break;
    case Move::ZoomToTokens:
    case Move::FrameSelection: {
      const CellRange cell = selection_.empty() ? cellAt(centre.toPoint()) : selection_;
      goTo(cell.rows.begin, cell.columns.begin);
      break;
    }
    case Move::ClearSelection:
      select({});
      break;
    case Move::PreviousElement:
    case Move::NextElement:
      step(0, directionOf(move));
      break;
    case Move::RowAbove:
    case Move::PreviousSegment:
      step(-1, 0);
      break;
    case Move::RowBelow:
    case Move::NextSegment:
      step(1, 0);
      break;
    case Move::First:
      step(-rows_.length(), -columns_.length());
      break;
    case Move::Last:
      step(rows_.length(), columns_.length());
      break;
    default:
      break;
  }
}

void HeatMapView::step(int64_t rowStep, int64_t columnStep) {
  const int64_t row = std::clamp<int64_t>(selection_.rows.begin + rowStep, 0, rows_.length() - 1);
  const int64_t column =
      std::clamp<int64_t>(selection_.columns.begin + columnStep, 0, columns_.length() - 1);
  select(CellRange::one(row, column));
  rows_.reveal(row);
  columns_.reveal(column);
}

/// The axis whose cells are further from readable zooms first, which suits long, thin tables.
void HeatMapView::zoom(QPointF about, double factor) {
  const QSizeF readable = readableCell();
  const double rowZoom = rowScale().width / rows_.target().span / readable.height();
  const double columnZoom = columnScale().width / columns_.target().span / readable.width();
  const double wanted = std::min(std::min(rowZoom, columnZoom) * factor, 3.0);
  rows_.zoomAbout(rowScale().positionAt(about.y()), rowZoom / wanted);
  columns_.zoomAbout(columnScale().positionAt(about.x()), columnZoom / wanted);
}

AxisScale HeatMapView::rowScale() const {
  const int top = fontMetrics().height() + 5;
  return {rows_.window(), rows_.length(), top, std::max(1, height() - top - 6)};
}

AxisScale HeatMapView::columnScale() const {
  const int left = gutterWidth(*this);
  return {columns_.window(), columns_.length(), left,
          std::max(1, width() - left - rightMarginWidth(*this))};
}

QRect HeatMapView::mapRect() const {
  const QRect area(columnScale().left, rowScale().left, columnScale().width, rowScale().width);
  return area & rectOfCells({{0, rows_.length()}, {0, columns_.length()}});
}

QRect HeatMapView::rectOfCells(CellRange cells) const {
  const QPoint topLeft(columnScale().xOf(cells.columns.begin), rowScale().xOf(cells.rows.begin));
  const QSize size(columnScale().xOf(cells.columns.end) - topLeft.x(),
                   rowScale().xOf(cells.rows.end) - topLeft.y());
  return {topLeft, size.expandedTo({1, 1})};
}

CellRange HeatMapView::cellAt(QPoint point) const {
  return CellRange::one(rowScale().indexAt(point.y()), columnScale().indexAt(point.x()));
}

QSizeF HeatMapView::readableCell() const {
  return QSizeF(fontMetrics().horizontalAdvance("-0.000000"), 1.6 * fontMetrics().height());
}

bool HeatMapView::readsCellsDirectly() const {
  constexpr int64_t mostCells = 60'000;
  return rowScale().pixelsPerElement() >= 1 && columnScale().pixelsPerElement() >= 1 &&
         rowScale().visible().size() * columnScale().visible().size() <= mostCells;
}

void HeatMapView::askForBlocks() {
  update();
  if (!hasValues() || readsCellsDirectly()) {
    return;
  }
  // The grid is for where a glide will end, so that one answer serves the whole glide.
  const tensors::BlockGrid grid =
      tensors::gridFor(AxisScale{rows_.target(), rows_.length()}.visible(),
                       AxisScale{columns_.target(), columns_.length()}.visible(), rowScale().width,
                       columnScale().width);
  if (std::exchange(wanted_, grid) != grid) {
    Q_EMIT blocksWanted(grid);
  }
}

bool HeatMapView::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    recolour();
  }
  const auto tipAt = [this](QPoint point) {
    const CellRange cell = cellAt(point);
    return hasValues() && mapRect().contains(point)
               ? toolTipOf_(cell.rows.begin, cell.columns.begin)
               : QString();
  };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void HeatMapView::resizeEvent(QResizeEvent* /*event*/) {
  askForBlocks();
}

void HeatMapView::mousePressEvent(QMouseEvent* event) {
  lastPointer_ = event->position();
  dragAnchor_ = {};
  if (event->button() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier)) {
    const bool onCell = hasValues() && mapRect().contains(event->pos());
    dragAnchor_ = onCell ? cellAt(event->pos()) : CellRange();
    select(dragAnchor_);
  }
}

void HeatMapView::mouseMoveEvent(QMouseEvent* event) {
  if (!dragAnchor_.empty()) {
    const CellRange cell = cellAt(event->pos());
    select({spanning(dragAnchor_.rows, cell.rows), spanning(dragAnchor_.columns, cell.columns)});
    return;
  }
  const QPointF moved = std::exchange(lastPointer_, event->position()) - event->position();
  rows_.panBy(moved.y() / rowScale().pixelsPerElement(), Motion::Jump);
  columns_.panBy(moved.x() / columnScale().pixelsPerElement(), Motion::Jump);
}

void HeatMapView::wheelEvent(QWheelEvent* event) {
  QPointF notches = notchesOf(*event);
  if (event->modifiers().testFlag(Qt::ControlModifier)) {
    zoom(event->position(), std::pow(1.5, notches.y()));
    return;
  }
  if (event->modifiers().testFlag(Qt::ShiftModifier) || rows_.showsAll()) {
    notches = {notches.x() + notches.y(), 0};
  }
  rows_.panBy(-notches.y() * rows_.target().span / 10, Motion::Glide);
  columns_.panBy(-notches.x() * columns_.target().span / 10, Motion::Glide);
}

void HeatMapView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (!hasValues()) {
    painter.setPen(theme().mutedText);
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    return;
  }
  painter.setFont(scaledFont(font(), 0.92));
  paintFocusEdge(painter, *this);
  paintRulers(painter);

  const QRect map = mapRect();
  QImage canvas(map.size(), QImage::Format_RGB32);
  canvas.fill(theme().track);
  const bool direct = readsCellsDirectly();
  const HeatPicture cells =
      direct ? HeatPicture(*table_, rowScale().visible(), columnScale().visible(), scale_)
             : HeatPicture();
  if (!direct) {
    widestPicture_.paintOnto(canvas, rowScale(), columnScale());
  }
  const HeatPicture& picture = direct ? cells : latestPicture_;
  picture.paintOnto(canvas, rowScale(), columnScale());
  painter.drawImage(map.topLeft(), canvas);
  paintOutline(painter, map.adjusted(-1, -1, 1, 1), theme().border, 1);

  painter.setClipRect(map);
  if (std::min(rowScale().pixelsPerElement(), columnScale().pixelsPerElement()) >=
      painter.fontMetrics().ascent()) {
    paintValues(painter);
  } else {
    paintOddities(painter, picture);
  }
  painter.setClipRect(map.adjusted(-3, -3, 3, 3));
  if (!selection_.empty()) {
    const QRect selected = rectOfCells(selection_) & map.adjusted(-9, -9, 9, 9);
    paintOutline(painter, selected.adjusted(-3, -3, 3, 3), Qt::white, 2);
    paintOutline(painter, selected.adjusted(-2, -2, 2, 2), Qt::black, 2);
  }
}

void HeatMapView::paintRulers(QPainter& painter) const {
  const QRect map = mapRect();
  const int line = painter.fontMetrics().height();
  paintRuler(painter, columnScale(), QRect(map.left(), 0, map.width(), line + 2));

  const AxisScale rows = rowScale();
  const int64_t step = rows.tickStep(2 * line);
  for (int64_t row = rows.visible().begin / step * step; row < rows.visible().end; row += step) {
    const int middle = (rows.xOf(row) + rows.xOf(row + 1)) / 2;
    if (middle >= map.top() && middle <= map.bottom()) {
      paintTextIfFits(painter, QRect(0, middle - line / 2, map.left() - line / 2, line),
                      shown(grouped(row)), theme().mutedText, Qt::AlignRight | Qt::AlignVCenter);
    }
  }
}

void HeatMapView::paintValues(QPainter& painter) const {
  const std::vector<Cell> columns = columnScale().cells();
  const bool roomForValues =
      columnScale().pixelsPerElement() >= painter.fontMetrics().horizontalAdvance("0000");
  for (const Cell& row : rowScale().cells()) {
    for (const Cell& column : columns) {
      const QRect cell(column.left, row.left, column.width(), row.width());
      const double value = toDouble(table_->at(row.range.begin, column.range.begin));
      const QColor ink = inkOn(scale_.colourOf(value));
      const QString glyph = glyphOf(value, scale_);
      const QString mark = std::isfinite(value) ? glyph : QString();
      const auto paintNumber = [&](const QString& number) {
        return paintTextIfFits(painter, cell, mark + number, ink);
      };
      // An integer is shown whole or not at all; a float may be rounded to fit.
      const bool painted =
          roomForValues &&
          (paintNumber(shown(table_->textAt(row.range.begin, column.range.begin))) ||
           (isFloat(table_->statistics().dtype) && paintNumber(QString::number(value, 'g', 3))));
      if (!painted) {
        paintTextIfFits(painter, cell.adjusted(-2, 0, 2, 0), glyph, ink);
      }
    }
  }
}

void HeatMapView::paintOddities(QPainter& painter, const HeatPicture& picture) const {
  for (const HeatPicture::Oddity& oddity : picture.oddities()) {
    const QPoint centre = rectOfCells(CellRange::one(oddity.row, oddity.column)).center();
    const QRect mark(centre - QPoint(6, 6), QSize(13, 13));
    painter.fillRect(mark, QColor(scale_.colourOf(oddity.value)));
    paintOutline(painter, mark, Qt::black, 1);
    painter.drawText(mark, Qt::AlignCenter | Qt::TextDontClip, glyphOf(oddity.value, scale_));
  }
}

}  // namespace batchscope::widgets
