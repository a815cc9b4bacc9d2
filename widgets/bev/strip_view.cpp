#include "widgets/bev/strip_view.h"

#include <algorithm>

#include "widgets/bev/bev_details.h"
#include "widgets/bev/layer_colours.h"
#include "widgets/common/painting.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

StripView::StripView(BevState& state, QWidget* parent)
    : AxisCanvas(state.pointAxis(), state.selection(), Space::Points, parent), state_(state) {
  setAccessibleName(tr("Points and intervals"));
  connect(&state, &BevState::focusChanged, this, qOverload<>(&QWidget::update));
  connect(&state, &BevState::resultChanged, this, &QWidget::updateGeometry);
}

std::vector<Lane> StripView::lanes() const {
  const auto faultLane = [this](const QString& title, uint8_t mark) {
    return Lane{
        title, {}, 0.9, 0, [this, mark](const LaneFrame& frame) { paintFaults(frame, mark); }};
  };
  std::vector<Lane> all{
      {tr("point"),
       {},
       1.1,
       0,
       [](const LaneFrame& frame) { paintRuler(frame.painter, frame.scale, frame.rect); }},
      {tr("interval"), {}, 1.8, 1, [this](const LaneFrame& frame) { paintIntervals(frame); }},
      {tr("ranks_bev"), {}, 2, 3, [this](const LaneFrame& frame) { paintRanks(frame); }},
      {tr("camera"), {}, 1, 0, [this](const LaneFrame& frame) { paintCameras(frame); }}};
  if (state_.hasResult() && !state_.view().strip.marks.empty()) {
    all.insert(all.end(), {faultLane(tr("gap"), bev::StripMark::gap),
                           faultLane(tr("overlap"), bev::StripMark::overlap),
                           faultLane(tr("mixed cells"), bev::StripMark::mixedCells),
                           faultLane(tr("split cell"), bev::StripMark::split)});
  }
  return all;
}

QSize StripView::minimumSizeHint() const {
  return {2 * gutterWidth(*this), leastLanesHeight(lanes(), fontMetrics().height())};
}

std::optional<int64_t> StripView::elementAt(QPoint point, bool nearest) const {
  const bool isWithin = point.x() >= scale().left && point.x() < scale().right();
  return state_.hasResult() && axis().length() > 0 && (nearest || isWithin)
             ? std::optional(scale().indexAt(point.x()))
             : std::nullopt;
}

IndexRange StripView::segmentAround(int64_t point) const {
  const bev::PointList& points = state_.view().points;
  const std::optional<int64_t> interval = state_.view().intervalOf(point);
  return interval ? IndexRange{points.starts[*interval],
                               points.starts[*interval] + points.lengths[*interval]}
                  : IndexRange::one(point);
}

QString StripView::toolTipOf(int64_t point) const {
  return detailsOfPoint(state_, point).text();
}

void StripView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  if (!state_.hasResult() || axis().length() == 0) {
    return;
  }
  painter.setFont(scaledFont(font(), 0.92));
  const AxisScale along = scale();
  const std::vector<Cell> cells = along.cells();
  const std::vector<Lane> all = lanes();
  const QRect area(along.left, 2, along.width, height() - 2);
  const std::vector<QRect> rects = laneRects(all, area, fontMetrics().height());
  for (size_t lane = 0; lane < all.size(); ++lane) {
    paintLaneTitle(painter, all[lane], rects[lane]);
    painter.setClipRect(area);
    if (lane > 0) {
      painter.fillRect(rects[lane], theme().track);
    }
    all[lane].paint({painter, along, cells, rects[lane]});
    painter.setClipping(false);
  }
  paintFocusEdge(painter, *this);
  if (const IndexRange points = state_.focus().points; !points.empty()) {
    painter.setClipRect(area);
    const QRect selected = rectOf(points, along, rects[1] | rects.back(), 3);
    painter.fillRect(selected, translucent(theme().accent, 0.12));
    paintOutline(painter, selected, theme().text, 1);
  }
}

void StripView::paintIntervals(const LaneFrame& frame) const {
  const bev::BevView& view = state_.view();
  const HostArray<int64_t>& starts = view.strip.starts;
  const IndexRange visible = frame.scale.visible();
  const int64_t first =
      std::max<int64_t>(std::ranges::upper_bound(starts, visible.begin) - starts.begin() - 1, 0);
  const int64_t end = std::ranges::lower_bound(starts, visible.end) - starts.begin();
  const std::vector<int64_t>& focused = state_.focus().cells;
  if (end - first > frame.rect.width() / 2) {
    frame.painter.fillRect(frame.rect,
                           dotted(theme().accent, mixed(theme().accent, theme().canvas, 0.25)));
    return;
  }
  for (int64_t place = first; place < end; ++place) {
    const int64_t number = view.strip.numbers[place];
    const QRect rect = rectOf({starts[place], starts[place] + view.points.lengths[number]},
                              frame.scale, frame.rect) &
                       frame.rect;
    const bool isFocused = std::ranges::count(focused, view.points.cells[starts[place]]) > 0;
    const QColor fill = isFocused
                            ? theme().accent
                            : mixed(theme().accent, theme().canvas, place % 2 == 0 ? 0.2 : 0.38);
    paintChip(frame.painter, rect, fill, QString::number(number), inkOn(fill));
  }
}

/// The lane spans only the ranks in sight, so that even a step of one shows.
void StripView::paintRanks(const LaneFrame& frame) const {
  const Pyramid<IntegerExtent>& ranks = state_.view().strip.cells;
  const IntegerExtent whole = ranks.over(frame.scale.visible().begin, frame.scale.visible().end);
  const auto yOf = [&](int64_t rank) {
    const double share = static_cast<double>(rank - whole.least) /
                         static_cast<double>(std::max<int64_t>(whole.most - whole.least, 1));
    return frame.rect.bottom() - 3 - qRound(share * (frame.rect.height() - 6));
  };
  for (const Cell& cell : frame.cells) {
    const IntegerExtent extent = ranks.over(cell.range.begin, cell.range.end);
    frame.painter.fillRect(
        QRect(QPoint(cell.left, yOf(extent.most)), QPoint(cell.right - 1, yOf(extent.least) + 1)),
        extent.least < 0 ? theme().error : theme().accent);
  }
  if (frame.rect.height() > 2 * frame.painter.fontMetrics().height()) {
    frame.painter.setPen(theme().mutedText);
    frame.painter.drawText(frame.rect.adjusted(4, 2, -4, -2), Qt::AlignLeft | Qt::AlignTop,
                           tr("%1 to %2").arg(whole.least).arg(whole.most));
  }
}

void StripView::paintCameras(const LaneFrame& frame) const {
  for (const Cell& cell : frame.cells) {
    if (const int64_t source = state_.view().points.sources[cell.range.begin]; source >= 0) {
      frame.painter.fillRect(
          rectOf(cell, frame.rect),
          cameraColour(source / state_.frustum().pointsPerImage() % state_.frustum().cameras));
    }
  }
}

void StripView::paintFaults(const LaneFrame& frame, uint8_t marks) const {
  for (const Cell& cell : frame.cells) {
    if ((state_.view().strip.marks.over(cell.range.begin, cell.range.end).marks & marks) != 0) {
      const int extra = cell.width() < 3 ? 1 : 0;
      frame.painter.fillRect(rectOf(cell, frame.rect).adjusted(-extra, 0, extra, 0), theme().error);
    }
  }
}

void StripView::paintOverview(const LaneFrame& frame) const {
  if (state_.hasResult() && axis().length() > 0) {
    frame.painter.fillRect(frame.rect, mixed(theme().accent, theme().canvas, 0.2));
    paintFaults(frame, UINT8_MAX);
  }
}

}  // namespace batchscope::widgets
