#include "widgets/common/minimap.h"

#include <cmath>

#include <QMouseEvent>
#include <QWheelEvent>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

Minimap::Minimap(AxisView& axis, std::function<void(const LaneFrame&)> paintOverview,
                 QWidget* parent)
    : QWidget(parent),
      axis_(axis),
      overview_{.title = tr("whole batch"), .paint = std::move(paintOverview)} {
  setAccessibleName(tr("Minimap"));
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setCursor(Qt::PointingHandCursor);
  connect(&axis, &AxisView::changed, this, qOverload<>(&QWidget::update));
}

void Minimap::refresh() {
  cache_.clear();
  update();
}

QSize Minimap::sizeHint() const {
  return {0, fontMetrics().height() * 5 / 2};
}

AxisScale Minimap::wholeScale() const {
  const QRect map = mapRect();
  const double span = std::max(static_cast<double>(axis_.length()), axis_.window().span);
  return {{0, span}, axis_.length(), map.left(), map.width()};
}

QRect Minimap::mapRect() const {
  constexpr int pointerRoom = 10;
  const int left = gutterWidth(*this);
  return {left, pointerRoom, std::max(1, width() - left - rightMarginWidth(*this)),
          height() - pointerRoom - 6};
}

QRect Minimap::windowRect() const {
  const AxisScale shown{axis_.window(), axis_.length()};
  return rectOf(shown.visible(), wholeScale(), mapRect(), 3);
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setFont(scaledFont(font(), 0.92));
  const QRect map = mapRect();
  cache_.draw(painter, *this, [&](QPainter& cached) {
    cached.fillRect(rect(), theme().canvas);
    paintLaneTitle(cached, overview_, map);
    const AxisScale scale = wholeScale();
    overview_.paint({cached, scale, scale.cells(), map});
  });
  if (axis_.window().span >= static_cast<double>(axis_.length())) {
    return;
  }
  const QRect box = windowRect();
  const QColor veil = translucent(theme().canvas, 0.5);
  painter.fillRect(QRect(map.topLeft(), box.bottomLeft()), veil);
  painter.fillRect(QRect(box.topRight(), map.bottomRight()), veil);
  paintOutline(painter, box.adjusted(-2, -2, 2, 2), theme().text, 2);
}

void Minimap::changeEvent(QEvent* event) {
  refresh();
  QWidget::changeEvent(event);
}

void Minimap::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) {
    return;
  }
  const AxisWindow window = axis_.target();
  const double position = wholeScale().positionAt(event->position().x());
  const bool onBox = windowRect().adjusted(-3, -height(), 3, height()).contains(event->pos());
  grabOffset_ = onBox ? position - window.first : window.span / 2;
  axis_.moveTo({position - grabOffset_, window.span}, Motion::Glide);
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons().testFlag(Qt::LeftButton)) {
    const double position = wholeScale().positionAt(event->position().x());
    axis_.moveTo({position - grabOffset_, axis_.target().span}, Motion::Jump);
  }
}

void Minimap::wheelEvent(QWheelEvent* event) {
  const double notches = notchesOf(*event).y();
  axis_.zoomAbout(axis_.window().centre(), std::pow(1.5, -notches));
}

}  // namespace batchscope::widgets
