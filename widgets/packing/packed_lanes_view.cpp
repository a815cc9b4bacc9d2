#include "widgets/packing/packed_lanes_view.h"

#include "widgets/chat/turn_lane.h"
#include "widgets/common/painting.h"
#include "widgets/common/theme.h"
#include "widgets/packing/lanes.h"
#include "widgets/packing/packing_details.h"

namespace batchscope::widgets {
namespace {

void paintArrow(QPainter& painter, QPointF from, QPointF to) {
  constexpr double headLength = 7;
  QLineF back(to, from);
  back.setLength(headLength);
  QLineF side = back;
  side.setAngle(back.angle() + 25);
  QLineF otherSide = back;
  otherSide.setAngle(back.angle() - 25);

  painter.setRenderHint(QPainter::Antialiasing);
  // Black on a white halo shows on any chip, in either theme.
  for (const auto& [colour, width] : {std::pair{Qt::white, 3.5}, {Qt::black, 1.5}}) {
    painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(colour);
    painter.drawLine(from, to);
    painter.drawPolygon(QPolygonF{to, side.p2(), otherSide.p2()});
  }
  painter.setRenderHint(QPainter::Antialiasing, false);
}

}  // namespace

PackedLanesView::PackedLanesView(PackingState& state, QWidget* parent)
    : AxisCanvas(state.slotAxis(), state.selection(), Space::Slots, parent), state_(state) {
  setAccessibleName(tr("Lanes"));
  setAccessibleDescription(tr("The arrow keys select slots, which the Details panel spells out."));
  connect(&state, &PackingState::viewChanged, this, &PackedLanesView::chooseLanes);
  connect(&state, &PackingState::seriesChanged, this, &PackedLanesView::chooseLanes);
  connect(&state.pictures(), &PictureStore::changed, this, qOverload<>(&QWidget::update));
  connect(&state, &PackingState::hitsChanged, this, qOverload<>(&QWidget::update));
}

void PackedLanesView::chooseLanes() {
  endDrag();
  lanes_.clear();
  if (const auto& view = state_.view()) {
    lanes_ = {offsetsLane(*view), sequenceLane(*view), tokenLane(*view, state_.tokenizer())};
    if (!view->turns.empty()) {
      lanes_.insert(lanes_.end() - 1, turnLane(view->turns));
    }
    if (!view->stretches.empty() || !state_.pictures().gallery().bySlot.empty()) {
      lanes_.insert(lanes_.end() - 1, visionLane(*view, state_.pictures()));
    }
    if (!view->labels.empty()) {
      lanes_.push_back(labelLane(*view, state_.tokenizer()));
    }
    if (state_.series() != nullptr) {
      lanes_.push_back(seriesLane(*state_.series()));
    }
    if (!view->positions.empty()) {
      lanes_.push_back(positionLane(*view));
    }
    if (!view->norms.empty()) {
      lanes_.push_back(normLane(*view));
    }
    if (view->split.cp > 1) {
      lanes_.push_back(rankLane(*view));
    }
  }
  updateGeometry();
  update();
}

QRect PackedLanesView::rulerRect() const {
  return {scale().left, 0, scale().width, fontMetrics().height() + 2};
}

std::vector<QRect> PackedLanesView::rectsOfLanes() const {
  constexpr int pointerRoom = 9;
  const QRect ruler = rulerRect();
  const QRect area(ruler.bottomLeft() + QPoint(0, pointerRoom),
                   QPoint(ruler.right(), height() - 4));
  return laneRects(lanes_, area, fontMetrics().height());
}

QRect PackedLanesView::laneRect(const QString& title) const {
  const auto lane = std::ranges::find(lanes_, title, &Lane::title);
  return lane == lanes_.end() ? QRect() : rectsOfLanes().at(lane - lanes_.begin());
}

QSize PackedLanesView::minimumSizeHint() const {
  const int line = fontMetrics().height();
  return {3 * gutterWidth(*this), leastLanesHeight(lanes_, line) + 2 * line};
}

std::optional<int64_t> PackedLanesView::elementAt(QPoint point, bool nearest) const {
  const AxisScale shown = scale();
  const bool onSlots =
      point.x() >= shown.left && point.x() < std::min(shown.right(), shown.xOf(shown.length));
  if (!state_.view() || !(onSlots || nearest)) {
    return std::nullopt;
  }
  return shown.indexAt(point.x());
}

IndexRange PackedLanesView::segmentAround(int64_t slot) const {
  return state_.view()->spans.around(slot);
}

QString PackedLanesView::toolTipOf(int64_t slot) const {
  return detailsOf(*state_.view(), state_.tokenizer(), {Space::Slots, IndexRange::one(slot)})
      .text();
}

void PackedLanesView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  if (!state_.view()) {
    return;
  }
  const packing::BatchView& view = *state_.view();
  const AxisScale shown = scale();
  const std::vector<Cell> cells = shown.cells();
  const std::vector<QRect> rects = rectsOfLanes();
  const auto frameOf = [&](const QRect& area) { return LaneFrame{painter, shown, cells, area}; };

  paintFocusEdge(painter, *this);
  painter.setFont(scaledFont(font(), 0.92));
  paintLaneTitle(painter, {.title = tr("slot")}, rulerRect());
  for (size_t index = 0; index < lanes_.size(); ++index) {
    paintLaneTitle(painter, lanes_[index], rects[index]);
  }

  painter.setClipRect(shown.left, 0,
                      std::min(shown.width, shown.xOf(shown.length) + 2 - shown.left), height());
  paintRuler(painter, shown, rulerRect());
  for (size_t index = 0; index < lanes_.size(); ++index) {
    lanes_[index].paint(frameOf(rects[index]));
  }
  if (view.split.chosenRank) {
    // The rank lane is the last, and fades the other ranks itself.
    veilOtherRanks(frameOf(laneRect("input_ids") | rects[rects.size() - 2]), view);
  }
  paintPointers(frameOf(QRect(rulerRect().topLeft(), rects.front().topRight() - QPoint(0, 2))),
                view, state_.hits());
  paintSelection(frameOf(laneRect("input_ids") | rects.back()));
}

void PackedLanesView::paintSelection(const LaneFrame& frame) const {
  const SelectionModel& selection = state_.selection();
  if (const IndexRange hovered = state_.slotsOf(selection.hovered()); !hovered.empty()) {
    frame.painter.fillRect(rectOf(hovered, frame.scale, frame.rect),
                           translucent(theme().text, 0.14));
  }
  const IndexRange selected = state_.slotsOf(selection.current());
  if (selected.empty()) {
    return;
  }
  const QRect band = rectOf(selected, frame.scale, frame.rect).adjusted(-2, -3, 2, 3) &
                     rect().adjusted(0, 0, 8, 0);
  frame.painter.fillRect(band, translucent(theme().accent, 0.08));
  paintOutline(frame.painter, band, theme().text, 1.5);
  if (selected.size() == 1 && frame.scale.pixelsPerElement() >= 3 * leastChipWidth) {
    paintPrediction(frame, state_.predictorOf(selected.begin));
  }
}

/// Paints an arrow from the label that the slot is trained on to the token that it names.
void PackedLanesView::paintPrediction(const LaneFrame& frame, int64_t slot) const {
  const packing::BatchView& view = *state_.view();
  const std::optional<int64_t> predicted = view.predictedSlot(slot);
  if (!predicted) {
    return;
  }
  const auto cellOf = [&](int64_t index, const QString& lane) {
    return rectOf(IndexRange::one(index), frame.scale, laneRect(lane));
  };
  const bool shifted = view.lossShift == 1;
  const QRect from = cellOf(slot, shifted ? "labels" : "input_ids");
  const QRect to = cellOf(*predicted, shifted ? "input_ids" : "labels");
  const double inset = from.height() / 6.0;
  paintOutline(frame.painter, to.adjusted(2, 1, -2, -1), Qt::black, 1.5, Qt::DotLine);
  paintArrow(frame.painter,
             {from.right() - inset, shifted ? from.top() + inset : from.bottom() - inset},
             {to.left() + inset, shifted ? to.bottom() - inset : to.top() + inset});
}

}  // namespace batchscope::widgets
