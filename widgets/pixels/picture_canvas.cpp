#include "widgets/pixels/picture_canvas.h"

#include <algorithm>
#include <cmath>

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

PictureCanvas::PictureCanvas(QWidget* parent) : QWidget(parent) {
  setAttribute(Qt::WA_OpaquePaintEvent);
  setAccessibleName(tr("Picture"));
  setMinimumSize(48, 48);
}

void PictureCanvas::setPicture(const QImage& image, QSize size) {
  size = size.expandedTo({1, 1});
  if (std::exchange(size_, size) != size) {
    zoom_ = 1;
    centre_ = {0.5, 0.5};
  }
  image_ = image;
  update();
}

QRect PictureCanvas::room() const {
  return rect().adjusted(8, 4, -8, -8);
}

QRectF PictureCanvas::pictureRect() const {
  const QRectF area = room();
  const QSizeF size =
      QSizeF(size_).scaled(area.size().expandedTo({1, 1}), Qt::KeepAspectRatio) * zoom_;
  const auto startOf = [](double first, double length, double whole, double centre) {
    return first + (whole <= length ? (length - whole) / 2
                                    : std::clamp(length / 2 - centre * whole, length - whole, 0.0));
  };
  return {QPointF(startOf(area.left(), area.width(), size.width(), centre_.x()),
                  startOf(area.top(), area.height(), size.height(), centre_.y())),
          size};
}

QPoint PictureCanvas::pointOf(QPointF place) const {
  const QRectF whole = pictureRect();
  return (whole.topLeft() + QPointF(place.x() * whole.width(), place.y() * whole.height()))
      .toPoint();
}

std::optional<QPointF> PictureCanvas::placeAt(QPointF point) const {
  const QRectF whole = pictureRect();
  const QPointF place((point.x() - whole.left()) / whole.width(),
                      (point.y() - whole.top()) / whole.height());
  const bool isInside = room().contains(point.toPoint()) && std::min(place.x(), place.y()) >= 0 &&
                        std::max(place.x(), place.y()) < 1;
  return isInside ? std::optional(place) : std::nullopt;
}

void PictureCanvas::panBy(QPointF pixels) {
  const QRectF whole = pictureRect().translated(pixels);
  const QPointF middle = QRectF(room()).center() - whole.topLeft();
  centre_ = {middle.x() / whole.width(), middle.y() / whole.height()};
  update();
}

void PictureCanvas::reveal(const QRectF& part) {
  const QRect area = room();
  const QPoint first = pointOf(part.topLeft());
  const QPoint last = pointOf(part.bottomRight());
  panBy(QPoint(std::max(area.left() - first.x(), std::min(0, area.right() - last.x())),
               std::max(area.top() - first.y(), std::min(0, area.bottom() - last.y()))));
}

void PictureCanvas::paintOver(QPainter& /*painter*/) const {}

QString PictureCanvas::toolTipAt(QPointF place) const {
  if (image_.size() != size_ || !image_.text(recolouredKey).isEmpty()) {
    return {};
  }
  const QPoint pixel(static_cast<int>(place.x() * size_.width()),
                     static_cast<int>(place.y() * size_.height()));
  const QColor colour = image_.pixelColor(pixel);
  return tr("y %1, x %2: (%3, %4, %5)")
      .arg(pixel.y())
      .arg(pixel.x())
      .arg(colour.red())
      .arg(colour.green())
      .arg(colour.blue());
}

void PictureCanvas::clickAt(QPointF /*place*/) {}

bool PictureCanvas::event(QEvent* event) {
  const auto tipAt = [this](QPoint point) {
    const std::optional<QPointF> place = placeAt(point);
    return place ? toolTipAt(*place) : QString();
  };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void PictureCanvas::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  const QRectF whole = pictureRect();
  painter.setClipRect(room());
  painter.fillRect(whole, theme().track);
  // Close up, each pixel is a square of its own.
  painter.setRenderHint(QPainter::SmoothPixmapTransform, whole.width() < 3 * size_.width());
  painter.drawImage(whole, image_);
  painter.setClipping(false);
  paintOver(painter);
}

void PictureCanvas::wheelEvent(QWheelEvent* event) {
  constexpr double largestPixel = 48;
  const QPointF place = placeAt(event->position()).value_or(centre_);
  const QPoint before = pointOf(place);
  const double most = std::max(1.0, zoom_ * largestPixel * size_.width() / pictureRect().width());
  zoom_ = std::clamp(zoom_ * std::pow(1.25, notchesOf(*event).y()), 1.0, most);
  panBy(before - pointOf(place));
}

void PictureCanvas::mousePressEvent(QMouseEvent* event) {
  lastPoint_ = event->pos();
  isDragging_ = false;
}

void PictureCanvas::mouseMoveEvent(QMouseEvent* event) {
  isDragging_ = isDragging_ ||
                (event->pos() - lastPoint_).manhattanLength() >= QApplication::startDragDistance();
  if (isDragging_) {
    panBy(event->pos() - std::exchange(lastPoint_, event->pos()));
  }
}

void PictureCanvas::mouseReleaseEvent(QMouseEvent* event) {
  if (const std::optional<QPointF> place = placeAt(event->position());
      place && !isDragging_ && event->button() == Qt::LeftButton) {
    clickAt(*place);
  }
}

void PictureCanvas::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  zoom_ = 1;
  isDragging_ = true;
  update();
}

}  // namespace batchscope::widgets
