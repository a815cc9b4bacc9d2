#include "widgets/dataset/rows_plot.h"

#include <QMouseEvent>
#include <QPainter>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

constexpr int mostFindingLanes = 8;
constexpr int leastMarkWidth = 3;

/// Returns a bar that stands on the bottom of a cell, and is `share` of the lane's height.
QRect barIn(const Cell& cell, const QRect& lane, double share) {
  const int height = share > 0 ? std::max(qRound(share * lane.height()), 1) : 0;
  return {cell.left, lane.bottom() + 1 - height,
          cell.width() - (cell.width() >= leastChipWidth ? 1 : 0), height};
}

double ratioOf(int64_t part, int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
}

}  // namespace

RowsPlot::RowsPlot(DatasetState& state, QWidget* parent)
    : AxisCanvas(state.axis(), state.selection(), Space::Rows, parent), state_(state) {
  setObjectName("rows-plot");
  setAccessibleName(tr("The rows of the dataset"));
  connect(&state.axis(), &AxisView::changed, this, [this] { cache_.clear(); });
  connect(&state, &DatasetState::pictureChanged, this, [this] {
    cache_.clear();
    updateGeometry();
    update();
  });
}

void RowsPlot::setPlaceholder(const QString& text) {
  placeholder_ = text;
  update();
}

int RowsPlot::findingLaneCount() const {
  return state_.picture()
             ? std::clamp(static_cast<int>(state_.picture()->findings.size()), 1, mostFindingLanes)
             : 1;
}

QSize RowsPlot::sizeHint() const {
  return QSize(30, 10 + findingLaneCount()) * fontMetrics().height();
}

QSize RowsPlot::minimumSizeHint() const {
  const int line = fontMetrics().height();
  return {10 * line, 5 * line + findingLaneCount() * (line + 4)};
}

QRect RowsPlot::laneOfFinding(int64_t index) const {
  const int line = fontMetrics().height();
  return {scale().left, line * 3 / 2 + static_cast<int>(index) * (line + 4), scale().width, line};
}

QRect RowsPlot::measureLane(int index) const {
  const int gap = fontMetrics().height() / 2;
  const int top = laneOfFinding(findingLaneCount()).top() + gap / 2;
  const int each = (height() - top) / (state_.picture()->summary->trained ? 2 : 1);
  return {scale().left, top + index * each, scale().width, each - gap};
}

RowsPlot::FindingLane RowsPlot::findingLane(int index) const {
  const std::vector<SplitPicture::MarkedFinding>& findings = state_.picture()->findings;
  const int64_t end = index + 1 == findingLaneCount() ? std::ssize(findings) : index + 1;
  FindingLane lane;
  for (int64_t place = index; place < end; ++place) {
    const auto& [finding, bit] = findings[place];
    if (lane.worst == nullptr || finding.severity > lane.worst->severity) {
      lane.worst = &finding;
    }
    lane.marks |= bit;
    ++lane.findings;
  }
  return lane;
}

RowsPlot::FindingLane RowsPlot::findingLaneAt(QPoint point) const {
  for (int index = 0; index < findingLaneCount(); ++index) {
    if (laneOfFinding(index).adjusted(0, -2, 0, 2).contains(point)) {
      return findingLane(index);
    }
  }
  return {};
}

std::optional<int64_t> RowsPlot::elementAt(QPoint point, bool nearest) const {
  const AxisScale along = scale();
  if (!state_.picture() || along.length == 0 ||
      (!nearest && (point.x() < along.left || point.x() >= along.right()))) {
    return std::nullopt;
  }
  // A mark stands for thousands of rows, and a click on it means the one that offends.
  const SplitPicture& picture = *state_.picture();
  if (const uint64_t marks = nearest ? 0 : findingLaneAt(point).marks; marks != 0) {
    for (const int reach : {1, 2 * leastMarkWidth}) {
      const IndexRange near =
          IndexRange{along.indexAt(point.x() - reach + 1), along.indexAt(point.x() + reach) + 1}
              .clippedTo({0, picture.profile().count()});
      for (int64_t row = near.begin; row < near.end; ++row) {
        if ((picture.profile().marks[row] & marks) != 0) {
          return row;
        }
      }
    }
  }
  return along.indexAt(point.x());
}

QString RowsPlot::toolTipOf(int64_t element) const {
  return state_.detailsOf(IndexRange::one(element)).text();
}

void RowsPlot::mousePressEvent(QMouseEvent* event) {
  pressed_ = event->pos();
  AxisCanvas::mousePressEvent(event);
}

void RowsPlot::mouseReleaseEvent(QMouseEvent* event) {
  const bool wasSelecting = isDragging();
  AxisCanvas::mouseReleaseEvent(event);
  const IndexRange rows = state_.selection().current().range;
  if (!wasSelecting || rows.empty()) {
    return;
  }
  if (isDrag(pressed_, event->pos())) {
    axis().frame(rows, 10);
  } else {
    const FindingLane lane = findingLaneAt(pressed_);
    Q_EMIT openRequested(rows.begin, lane.findings == 1 ? lane.worst->rule : nullptr);
  }
}

void RowsPlot::keyPressEvent(QKeyEvent* event) {
  const std::optional<int64_t> row = state_.selectedRow();
  if (row && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
    Q_EMIT openRequested(*row, nullptr);
  } else {
    AxisCanvas::keyPressEvent(event);
  }
}

void RowsPlot::changeEvent(QEvent* event) {
  cache_.clear();
  AxisCanvas::changeEvent(event);
}

void RowsPlot::paintName(QPainter& painter, const QRect& lane, const QString& name,
                         const QColor& ink) const {
  const int line = fontMetrics().height();
  const QRect room(line / 4, lane.top(), lane.left() - line * 3 / 4, line);
  painter.setPen(ink);
  painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(name, Qt::ElideRight, room.width()));
}

void RowsPlot::paintNameAndScale(QPainter& painter, const QRect& lane, const QString& name,
                                 const QString& range) const {
  const int line = fontMetrics().height();
  paintName(painter, lane, name, theme().text);
  if (lane.height() >= 2 * line) {
    paintName(painter, lane.translated(0, line), range, theme().mutedText);
  }
}

void RowsPlot::paintLengths(QPainter& painter, const std::vector<SummedCell>& cells) const {
  const QRect lane = measureLane(0);
  int64_t top = 1;
  for (const SummedCell& each : cells) {
    top = std::max(top, each.sums.longest);
  }
  RectRuns longest;
  RectRuns mean;
  for (const auto& [cell, sums] : cells) {
    longest.add(barIn(cell, lane, ratioOf(sums.longest, top)));
    mean.add(barIn(cell, lane, ratioOf(sums.tokens, top * sums.rows)));
  }
  painter.fillRect(lane, theme().track);
  longest.fill(painter, mixed(theme().textToken, theme().track, 0.35));
  mean.fill(painter, theme().textToken);
  paintNameAndScale(painter, lane, tr("tokens"), tr("0 to %1").arg(shown(grouped(top))));
}

void RowsPlot::paintShares(QPainter& painter, const std::vector<SummedCell>& cells) const {
  const QRect lane = measureLane(1);
  RectRuns shares;
  for (const auto& [cell, sums] : cells) {
    shares.add(barIn(cell, lane, ratioOf(sums.trained, sums.tokens)));
  }
  painter.fillRect(lane, theme().track);
  shares.fill(painter, theme().trained);
  paintNameAndScale(painter, lane, tr("trained"), tr("0 to 100%"));
}

void RowsPlot::paintFindings(QPainter& painter, const std::vector<SummedCell>& cells) const {
  const std::vector<SplitPicture::MarkedFinding>& findings = state_.picture()->findings;
  for (int index = 0; index < findingLaneCount(); ++index) {
    const QRect lane = laneOfFinding(index);
    painter.fillRect(lane, theme().track);
    if (findings.empty()) {
      paintName(painter, lane, tr("findings"), theme().text);
      paintTextIfFits(painter, lane, tr("none in any row"), theme().mutedText);
      return;
    }
    const auto [worst, bits, count] = findingLane(index);
    RectRuns marks;
    for (const auto& [cell, sums] : cells) {
      if ((sums.marks & bits) != 0) {
        marks.add({std::min(cell.left, lane.right() + 1 - leastMarkWidth), lane.top(),
                   std::max(cell.width(), leastMarkWidth), lane.height()});
      }
    }
    marks.fill(painter, theme().fillOf(worst->severity));
    paintName(painter, lane,
              count == 1 ? shown(names::lastPart(worst->rule->id)) : tr("%1 more").arg(count),
              theme().textOf(worst->severity));
  }
}

void RowsPlot::paintContent(QPainter& painter) const {
  const SplitPicture& picture = *state_.picture();
  const AxisScale along = scale();
  std::vector<SummedCell> cells;
  for (const Cell& cell : along.cells()) {
    cells.push_back({cell, picture.overview.sumsOf(cell.range)});
  }
  painter.fillRect(rect(), theme().canvas);
  painter.setFont(scaledFont(font(), 0.92));

  // The ruler numbers the rows as the dataset does, even if only a part was asked for.
  const int64_t firstRow = picture.profile().firstRow;
  const QRect ruler(along.left, 0, along.width, fontMetrics().height() * 5 / 4);
  paintRuler(painter,
             {{along.window.first + static_cast<double>(firstRow), along.window.span},
              along.length + firstRow,
              along.left,
              along.width},
             ruler);
  paintName(painter, ruler.translated(0, 2), tr("row"), theme().mutedText);
  paintFindings(painter, cells);
  paintLengths(painter, cells);
  if (picture.summary->trained) {
    paintShares(painter, cells);
  }
}

void RowsPlot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (!state_.picture() || axis().length() == 0) {
    painter.fillRect(rect(), theme().canvas);
    painter.setPen(theme().mutedText);
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    return;
  }
  cache_.draw(painter, *this, [this](QPainter& cached) { paintContent(cached); });
  const QRect lanes(scale().left, laneOfFinding(0).top() - 2, scale().width,
                    height() - laneOfFinding(0).top());
  painter.setClipRect(lanes.adjusted(-2, 0, 2, 0));
  if (const Selection hovered = state_.selection().hovered(); !hovered.empty()) {
    painter.fillRect(rectOf(hovered.range, scale(), lanes), translucent(theme().text, 0.25));
  }
  if (const IndexRange rows = state_.selection().current().range; !rows.empty()) {
    paintOutline(painter, rectOf(rows, scale(), lanes, leastMarkWidth).adjusted(-2, 0, 2, 0),
                 theme().accent, 1.5);
  }
  painter.setClipping(false);
  paintFocusEdge(painter, *this);
}

}  // namespace batchscope::widgets
