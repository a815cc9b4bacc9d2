#include "widgets/packing/source_rows_view.h"

#include <algorithm>

#include <QScrollBar>

#include "widgets/common/lane.h"
#include "widgets/common/painting.h"
#include "widgets/common/theme.h"
#include "widgets/common/token_text.h"
#include "widgets/packing/packing_details.h"

namespace batchscope::widgets {

SourceRowsView::SourceRowsView(PackingState& state, QWidget* parent)
    : AxisCanvas(state.columnAxis(), state.selection(), Space::Tokens, parent),
      state_(state),
      scrollBar_(new QScrollBar(Qt::Vertical, this)) {
  setAccessibleName(tr("Source rows"));
  setAccessibleDescription(tr("The arrow keys select tokens, which the Details panel spells out."));
  connect(&state, &PackingState::viewChanged, this, [this] {
    endDrag();
    relayOut();
  });
  connect(&state.columnAxis(), &AxisView::changed, this, &SourceRowsView::relayOut);
  connect(&state.slotAxis(), &AxisView::changed, this,
          [this] { update(0, 0, gutterWidth(*this), height()); });
  connect(scrollBar_, &QScrollBar::valueChanged, this, [this] {
    cache_.clear();
    update();
  });
}

QSize SourceRowsView::minimumSizeHint() const {
  return {3 * gutterWidth(*this), 4 * fontMetrics().height()};
}

/// Rows shrink to fit the view, down to a least height. They grow as the zoom nears the point where
/// ids show.
void SourceRowsView::relayOut() {
  const int64_t rows = state_.view() ? source().rowCount() : 0;
  const QRect area = rowsArea();
  const int line = fontMetrics().height();
  const int tallest = line * 8 / 5;
  const int forZoom =
      static_cast<int>(std::min<double>(scale().pixelsPerElement() * 2 / 3, tallest));
  const auto toFit = static_cast<int>(area.height() / std::max<int64_t>(rows, 1));
  const int heightBefore =
      std::exchange(rowHeight_, std::clamp(std::max(toFit, forZoom), line * 2 / 5, tallest));
  const int firstBefore = scrollBar_->value();

  const int rowsInSight = std::max(1, area.height() / rowHeight_);
  scrollBar_->setRange(0, static_cast<int>(std::max<int64_t>(0, rows - rowsInSight)));
  scrollBar_->setPageStep(rowsInSight);
  if (const std::optional<int64_t> row = rowToKeep(); row && heightBefore != rowHeight_) {
    const int64_t above = (*row - firstBefore) * heightBefore / rowHeight_;
    scrollBar_->setValue(static_cast<int>(*row - std::clamp<int64_t>(above, 0, rowsInSight - 1)));
  }
  scrollBar_->setVisible(scrollBar_->maximum() > 0);
  scrollBar_->setGeometry(area.right() + 3, area.top(), width() - area.right() - 4, area.height());
  cache_.clear();
  update();
}

/// Returns the row that stays in place while rows grow: the one under the pointer, or else the
/// selected one.
std::optional<int64_t> SourceRowsView::rowToKeep() const {
  const SelectionModel& selection = state_.selection();
  const IndexRange tokens =
      state_.tokensOf(selection.hovered().empty() ? selection.current() : selection.hovered());
  return tokens.empty() ? std::nullopt : std::optional(source().placeOf(tokens.begin).row);
}

QRect SourceRowsView::rowsArea() const {
  const int top = fontMetrics().height() + 5;
  return {scale().left, top, scale().width, height() - top - 6};
}

QRect SourceRowsView::rowRect(int64_t row) const {
  const QRect area = rowsArea();
  const int64_t place = std::clamp<int64_t>(row - scrollBar_->value(), -height(), height());
  const int gap = rowHeight_ > 16 ? 2 : 1;
  return {area.left(), area.top() + static_cast<int>(place) * rowHeight_, area.width(),
          rowHeight_ - gap};
}

IndexRange SourceRowsView::visibleRows() const {
  const int64_t first = scrollBar_->value();
  return IndexRange{first, first + scrollBar_->pageStep()}.clippedTo({0, source().rowCount()});
}

QRect SourceRowsView::tokenRect(int64_t token) const {
  const auto [row, column] = source().placeOf(token);
  return rectOf(IndexRange::one(column), scale(), rowRect(row));
}

void SourceRowsView::reveal(int64_t token) {
  const auto [row, column] = source().placeOf(token);
  const IndexRange shown = visibleRows();
  if (row == shown.end || row == shown.begin - 1) {
    scrollBar_->setValue(scrollBar_->value() + (row == shown.end ? 1 : -1));
  } else if (!shown.contains(row)) {
    scrollBar_->setValue(static_cast<int>(row) - scrollBar_->pageStep() / 2);
  }
  axis().reveal(column);
}

std::optional<int64_t> SourceRowsView::elementAt(QPoint point, bool nearest) const {
  if (!state_.view()) {
    return std::nullopt;
  }
  const IndexRange rows = visibleRows();
  const int64_t row = rows.begin + (point.y() - rowsArea().top()) / rowHeight_;
  const IndexRange tokens = source().tokensOfRow(std::clamp(row, rows.begin, rows.end - 1));
  const bool onToken =
      rowsArea().contains(point) && rows.contains(row) && point.x() <= scale().xOf(tokens.size());
  if (tokens.empty() || (!onToken && !nearest)) {
    return std::nullopt;
  }
  return std::min(tokens.begin + scale().indexAt(point.x()), tokens.end - 1);
}

IndexRange SourceRowsView::segmentAround(int64_t token) const {
  return source().tokensOfRow(source().placeOf(token).row);
}

QString SourceRowsView::toolTipOf(int64_t token) const {
  return detailsOf(*state_.view(), state_.tokenizer(), {Space::Tokens, IndexRange::one(token)})
      .text();
}

void SourceRowsView::scrollBy(double notches) {
  if (scrollBar_->maximum() == 0) {
    AxisCanvas::scrollBy(notches);
    return;
  }
  // A touchpad sends small parts of a notch, which must not round to nothing.
  unscrolledRows_ -= 3 * notches;
  const int rows = static_cast<int>(unscrolledRows_);
  unscrolledRows_ -= rows;
  scrollBar_->setValue(scrollBar_->value() + rows);
}

void SourceRowsView::resizeEvent(QResizeEvent* /*event*/) {
  relayOut();
}

void SourceRowsView::changeEvent(QEvent* event) {
  cache_.clear();
  AxisCanvas::changeEvent(event);
}

void SourceRowsView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (!state_.view()) {
    painter.fillRect(rect(), theme().canvas);
    return;
  }
  painter.setFont(scaledFont(font(), 0.92));
  cache_.draw(painter, *this, [this](QPainter& cached) { paintRows(cached); });
  paintFocusEdge(painter, *this);
  paintRowsInLanes(painter);
  paintSelection(painter);
}

void SourceRowsView::paintRows(QPainter& painter) const {
  painter.fillRect(rect(), theme().canvas);
  const AxisScale shown = scale();
  const QRect ruler(shown.left, 0, shown.width, fontMetrics().height() + 2);
  paintLaneTitle(painter, {.title = tr("column")}, ruler);

  const IndexRange rows = visibleRows();
  const AxisScale rowScale{{0, 1}, 0, 0, rowHeight_};
  const int64_t step = rowScale.tickStep(painter.fontMetrics().height());
  for (int64_t row = divideRoundingUp(rows.begin, step) * step; row < rows.end; row += step) {
    paintLaneTitle(painter, {.title = tr("row %1").arg(row)}, rowRect(row));
  }

  painter.setClipRect(shown.left, 0, shown.width, height());
  paintRuler(painter, shown, ruler);
  const std::vector<Cell> cells = shown.cells();
  const std::vector<KindStyle> styles = sourceStyles(*state_.view());
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    paintRow(painter, row, cells, styles);
  }
}

void SourceRowsView::paintRow(QPainter& painter, int64_t row, std::span<const Cell> cells,
                              const std::vector<KindStyle>& styles) const {
  const IndexRange tokens = source().tokensOfRow(row);
  const QRect strip = rowRect(row);
  const bool chips = scale().pixelsPerElement() >= leastChipWidth;
  std::vector<RectRuns> runs(styles.size());
  for (const Cell& cell : cells) {
    const int64_t first = tokens.begin + cell.range.begin;
    if (first >= tokens.end) {
      break;
    }
    const int64_t end = std::min(first + cell.range.size(), tokens.end);
    const size_t index = styleIndexOf(styles, source().marks.over(first, end).marks);
    if (chips) {
      paintTokenChip(painter, rectOf(cell, strip), styles[index].fill, styles[index].ink,
                     idAt(source().ids, first), state_.tokenizer());
    } else {
      runs[index].add(rectOf(cell, strip));
    }
  }
  for (size_t index = 0; index < styles.size(); ++index) {
    runs[index].fill(painter, styles[index].fill);
  }
}

/// Paints a bar in the gutter, beside the rows that the lanes are zoomed in on.
void SourceRowsView::paintRowsInLanes(QPainter& painter) const {
  const IndexRange slots = state_.slotsInSight();
  const IndexRange tokens = state_.view()->tokensOfSlots(slots);
  if (tokens.empty() || slots.size() == state_.slotAxis().length()) {
    return;
  }
  const IndexRange rows =
      IndexRange{source().placeOf(tokens.begin).row, source().placeOf(tokens.end - 1).row + 1}
          .clippedTo(visibleRows());
  if (!rows.empty()) {
    const QRect span = rowRect(rows.begin) | rowRect(rows.end - 1);
    painter.fillRect(span.left() - 6, span.top(), 3, span.height(), theme().text);
  }
}

std::vector<QRect> SourceRowsView::rectsOf(IndexRange tokens) const {
  std::vector<QRect> rects;
  const IndexRange rows = visibleRows();
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const IndexRange all = source().tokensOfRow(row);
    if (const IndexRange part = tokens.clippedTo(all); !part.empty()) {
      const QRect strip = rowRect(row);
      rects.push_back(rectOf({part.begin - all.begin, part.end - all.begin}, scale(), strip) &
                      strip.adjusted(-8, 0, 8, 0));
    }
  }
  return rects;
}

void SourceRowsView::paintSelection(QPainter& painter) const {
  painter.setClipRect(rowsArea().adjusted(-2, -3, 2, 3));
  const SelectionModel& selection = state_.selection();
  for (const QRect& hovered : rectsOf(state_.tokensOf(selection.hovered()))) {
    paintOutline(painter, hovered.adjusted(-1, -1, 1, 1), theme().text, 1);
  }

  const IndexRange slots = state_.slotsOf(selection.current());
  const std::optional<int64_t> predicted =
      slots.size() == 1 ? state_.view()->predictedSlot(state_.predictorOf(slots.begin))
                        : std::nullopt;
  if (predicted) {
    for (const QRect& target :
         rectsOf(state_.tokensOf({Space::Slots, IndexRange::one(*predicted)}))) {
      paintOutline(painter, target.adjusted(0, -1, 0, 1), theme().text, 1.5, Qt::DotLine);
    }
  }
  const std::vector<QRect> selected = rectsOf(state_.tokensOf(selection.current()));
  for (const QRect& part : selected) {
    const int margin = selected.size() == 1 ? 2 : 1;
    paintOutline(painter, part.adjusted(-margin, -margin, margin, margin), theme().text, margin);
  }
}

}  // namespace batchscope::widgets
