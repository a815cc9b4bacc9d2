#include "widgets/common/axis_canvas.h"

#include <cmath>

#include <QMouseEvent>
#include <QPainter>
#include <QWheelEvent>

#include "widgets/common/move.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

int gutterWidth(const QWidget& widget) {
  return widget.fontMetrics().horizontalAdvance("position_ids") + 2 * widget.fontMetrics().height();
}

int rightMarginWidth(const QWidget& widget) {
  return widget.fontMetrics().height();
}

AxisCanvas::AxisCanvas(AxisView& axis, SelectionModel& selection, Space space, QWidget* parent)
    : QWidget(parent), axis_(axis), selection_(selection), space_(space) {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setProperty(takesMovesProperty, true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&axis, &AxisView::changed, this, qOverload<>(&QWidget::update));
  connect(&selection, &SelectionModel::changed, this, qOverload<>(&QWidget::update));
  connect(&selection, &SelectionModel::hoverChanged, this, qOverload<>(&QWidget::update));
}

AxisScale AxisCanvas::scale() const {
  const int left = gutterWidth(*this);
  return {axis_.window(), axis_.length(), left,
          std::max(1, width() - left - rightMarginWidth(*this))};
}

double AxisCanvas::readableSpan() const {
  return static_cast<double>(scale().width) / fontMetrics().horizontalAdvance("0000000");
}

void AxisCanvas::scrollBy(double notches) {
  panByNotches(notches);
}

bool AxisCanvas::event(QEvent* event) {
  if (const auto* gesture = dynamic_cast<QNativeGestureEvent*>(event);
      gesture != nullptr && gesture->gestureType() == Qt::ZoomNativeGesture) {
    axis_.zoomAbout(scale().positionAt(gesture->position().x()), std::exp(-gesture->value()));
    return true;
  }
  const auto tipAt = [this](QPoint point) {
    const std::optional<int64_t> element = elementAt(point, false);
    return element ? toolTipOf(*element) : QString();
  };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void AxisCanvas::mousePressEvent(QMouseEvent* event) {
  const bool left = event->button() == Qt::LeftButton;
  if (event->button() == Qt::MiddleButton ||
      (left && event->modifiers().testFlag(Qt::ShiftModifier))) {
    panX_ = event->position().x();
    setCursor(Qt::ClosedHandCursor);
  } else if (left) {
    pressPoint_ = event->pos();
    dragging_ = false;
    dragAnchor_ = elementAt(event->pos(), false);
    selection_.select(dragAnchor_ ? Selection{space_, IndexRange::one(*dragAnchor_)} : Selection());
  }
}

void AxisCanvas::mouseMoveEvent(QMouseEvent* event) {
  if (panX_) {
    const double x = event->position().x();
    axis_.panBy((*panX_ - x) / scale().pixelsPerElement(), Motion::Jump);
    panX_ = x;
    return;
  }
  const std::optional<int64_t> element = elementAt(event->pos(), dragAnchor_.has_value());
  selection_.hover(element ? Selection{space_, IndexRange::one(*element)} : Selection());
  if (!dragAnchor_ || !element) {
    return;
  }
  dragging_ = dragging_ || isDrag(pressPoint_, event->pos());
  if (dragging_) {
    selection_.adjust(
        {space_, {std::min(*dragAnchor_, *element), std::max(*dragAnchor_, *element) + 1}});
  }
}

void AxisCanvas::mouseReleaseEvent(QMouseEvent* /*event*/) {
  dragAnchor_.reset();
  panX_.reset();
  unsetCursor();
}

void AxisCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier)) {
    mousePressEvent(event);
  } else if (const std::optional<int64_t> element = elementAt(event->pos(), false)) {
    selection_.select({space_, segmentAround(*element)});
  }
}

void AxisCanvas::wheelEvent(QWheelEvent* event) {
  constexpr double zoomPerNotch = 1.5;
  const QPointF notches = notchesOf(*event);
  if (event->modifiers().testFlag(Qt::ControlModifier)) {
    axis_.zoomAbout(scale().positionAt(event->position().x()),
                    std::pow(zoomPerNotch, -notches.y()));
  } else if (event->modifiers().testFlag(Qt::ShiftModifier) ||
             std::abs(notches.x()) > std::abs(notches.y())) {
    panByNotches(notches.x() + notches.y());
  } else {
    scrollBy(notches.y());
  }
  event->accept();
}

void AxisCanvas::leaveEvent(QEvent* /*event*/) {
  selection_.hover({});
}

void AxisCanvas::panByNotches(double notches) {
  axis_.panBy(-notches * axis_.target().span / 10, Motion::Glide);
}

}  // namespace batchscope::widgets
