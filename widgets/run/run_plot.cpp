#include "widgets/run/run_plot.h"

#include <algorithm>
#include <cmath>

#include <QKeyEvent>

#include "widgets/common/theme.h"
#include "widgets/run/run_details.h"

namespace batchscope::widgets {

namespace {

/// Paints the lane's title and its scale.
void paintRunGutter(QPainter& painter, const RunLane& lane, const QRect& area,
                    const AxisScale& axis) {
  const RunLane::Limits limits = lane.limits ? lane.limits(axis) : RunLane::Limits();
  const QFont small = scaledFont(painter.font(), 0.88);
  const bool isTall = area.height() >= 3 * QFontMetrics(small).height();
  paintLaneTitle(painter, {.title = lane.lane.title, .caption = isTall ? QString() : limits.both},
                 area);
  if (isTall) {
    const QRect gutter(0, area.top(), area.left() - 5, area.height());
    painter.save();
    painter.setFont(small);
    paintTextIfFits(painter, gutter, limits.top, theme().mutedText, Qt::AlignRight | Qt::AlignTop);
    paintTextIfFits(painter, gutter, limits.bottom, theme().mutedText,
                    Qt::AlignRight | Qt::AlignBottom);
    painter.restore();
  }
}

}  // namespace

RunPlot::RunPlot(RunState& state, QWidget* parent)
    : AxisCanvas(state.axis(), state.selection(), Space::Files, parent), state_(state) {
  setAccessibleName(tr("The run's findings and figures"));
  connect(&state, &RunState::changed, this, &RunPlot::takeRun);
  connect(&axis(), &AxisView::changed, this, [this] { cache_.clear(); });
}

void RunPlot::setPlaceholder(const QString& text) {
  placeholder_ = text;
  update();
}

QPoint RunPlot::pointOf(int64_t dump, const QString& lane) const {
  const size_t index =
      std::ranges::find(lanes_, lane, [](const RunLane& each) { return each.lane.title; }) -
      lanes_.begin();
  const QRect area = rects().at(index);
  return {rectOf(IndexRange::one(dump), scale(), area).center().x(),
          lanes_[index].placing ? qRound(lanes_[index].placing(area, scale())(dump))
                                : area.center().y()};
}

QSize RunPlot::minimumSizeHint() const {
  return {0, leastLanesHeight(plainLanes(), fontMetrics().height()) + 4};
}

std::optional<int64_t> RunPlot::elementAt(QPoint point, bool nearest) const {
  const AxisScale axis = scale();
  if (lanes_.empty() ||
      (!nearest && (point.x() < axis.left || point.x() > axis.xOf(axis.length)))) {
    return std::nullopt;
  }
  int64_t best = axis.indexAt(point.x());
  const std::vector<QRect> areas = rects();
  const size_t index =
      std::ranges::find_if(areas, [point](const QRect& area) { return area.contains(point); }) -
      areas.begin();
  if (nearest || index == areas.size()) {
    return best;
  }
  if (!lanes_[index].placing) {
    const int64_t original = run_->files[best].original;
    return lanes_[index].leadsToOriginals && original >= 0 ? original : best;
  }

  // Hundreds of dumps may share a pixel, and the one that is meant is the one that stands out.
  constexpr int reach = 6;
  const RunLane& lane = lanes_[index];
  const std::function<double(int64_t)> yOf = lane.placing(areas[index], axis);
  double least = HUGE_VAL;
  for (int64_t dump = axis.indexAt(point.x() - reach); dump <= axis.indexAt(point.x() + reach);
       ++dump) {
    double distance =
        std::hypot(rectOf(IndexRange::one(dump), axis, areas[index]).center().x() - point.x(),
                   yOf(dump) - point.y());
    if (lane.showsFindings && run_->verdicts[dump] != audit::Verdict::Clean) {
      distance -= reach + static_cast<int>(run_->verdicts[dump]);
    }
    if (distance < least) {
      least = distance;
      best = dump;
    }
  }
  return best;
}

IndexRange RunPlot::segmentAround(int64_t element) const {
  return run_->stepAround(element);
}

QString RunPlot::toolTipOf(int64_t element) const {
  return detailsOfFiles(*run_, IndexRange::one(element)).text();
}

void RunPlot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (lanes_.empty()) {
    painter.fillRect(rect(), theme().canvas);
    painter.setPen(theme().mutedText);
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    return;
  }
  painter.setFont(scaledFont(font(), 0.92));
  cache_.draw(painter, *this, [this](QPainter& cached) { paintLanes(cached); });
  paintCursor(painter, state_.selection().hovered().range, theme().mutedText);
  paintCursor(painter, state_.selection().current().range, theme().accent);
  if (const std::optional<int64_t> file = state_.selectedFile();
      file && run_->files[*file].original >= 0) {
    paintCursor(painter, IndexRange::one(run_->files[*file].original), theme().warning);
  }
  paintFocusEdge(painter, *this);
}

void RunPlot::changeEvent(QEvent* event) {
  cache_.clear();
  AxisCanvas::changeEvent(event);
}

void RunPlot::keyPressEvent(QKeyEvent* event) {
  if (const std::optional<int64_t> file = state_.selectedFile();
      file && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
    Q_EMIT openRequested(*file);
  } else {
    AxisCanvas::keyPressEvent(event);
  }
}

void RunPlot::mouseReleaseEvent(QMouseEvent* event) {
  const bool wasSelecting = isDragging();
  AxisCanvas::mouseReleaseEvent(event);
  const IndexRange selected = state_.selection().current().range;
  if (wasSelecting && selected.size() == 1) {
    Q_EMIT openRequested(selected.begin);
  } else if (wasSelecting && !selected.empty()) {
    axis().frame(selected, 0);
  }
}

std::vector<Lane> RunPlot::plainLanes() const {
  std::vector<Lane> plain;
  std::ranges::transform(lanes_, std::back_inserter(plain), &RunLane::lane);
  return plain;
}

std::vector<QRect> RunPlot::rects() const {
  return laneRects(plainLanes(), QRect(scale().left, 2, scale().width, height() - 4),
                   fontMetrics().height());
}

void RunPlot::takeRun() {
  if (run_ != state_.run()) {
    endDrag();
  }
  run_ = state_.run();
  lanes_ = run_ && run_->dumpCount() > 0 ? lanesOfRun(state_) : std::vector<RunLane>();
  cache_.clear();
  updateGeometry();
  update();
}

void RunPlot::paintLanes(QPainter& painter) const {
  painter.fillRect(rect(), theme().canvas);
  const AxisScale axis = scale();
  const std::vector<Cell> cells = axis.cells();
  const std::vector<QRect> areas = rects();
  for (size_t index = 0; index < lanes_.size(); ++index) {
    paintRunGutter(painter, lanes_[index], areas[index], axis);
    lanes_[index].lane.paint({painter, axis, cells, areas[index]});
  }
  for (const int64_t dump : run_->driftStarts) {
    if (const int x = axis.xOf(dump); axis.visible().contains(dump)) {
      painter.setPen(QPen(outlineOf(theme().warning), 1.5, Qt::DashLine));
      painter.drawLine(x, areas[1].top(), x, areas.back().bottom());
    }
  }
}

void RunPlot::paintCursor(QPainter& painter, IndexRange dumps, const QColor& colour) const {
  const IndexRange visible = dumps.clippedTo(scale().visible());
  if (visible.empty()) {
    return;
  }
  const std::vector<QRect> areas = rects();
  const QRect band = rectOf(visible, scale(), areas[1].united(areas.back()));
  painter.fillRect(band, translucent(colour, band.width() > 3 ? 0.15 : 0.45));
  if (dumps.size() > 1) {
    return;
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(colour, 1.5));
  painter.setBrush(Qt::NoBrush);
  for (size_t index = 0; index < lanes_.size(); ++index) {
    if (const RunLane& lane = lanes_[index]; lane.placing && !lane.showsFindings) {
      if (const double y = lane.placing(areas[index], scale())(dumps.begin); !std::isnan(y)) {
        painter.drawEllipse(QPointF(QRectF(band).center().x(), y), 5, 5);
      }
    }
  }
}

}  // namespace batchscope::widgets
