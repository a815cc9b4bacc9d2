#include "widgets/bev/map_viewport.h"

#include <algorithm>
#include <cmath>

namespace batchscope::widgets {

MapFrame MapFrame::of(const bev::BevView& view) {
  const bev::Grid& grid = view.sizes().grid;
  const QSizeF cells(static_cast<double>(grid.x), static_cast<double>(grid.y));
  const bev::Bound& x = view.input.bounds[0];
  const bev::Bound& y = view.input.bounds[1];
  const QPoint forward =
      std::array<QPoint, 4>{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}}.at(view.summary.forward);
  if (!x.exist() || !y.exist() || x.cellCount() != cells.width() ||
      y.cellCount() != cells.height()) {
    return {.cells = cells, .forward = forward};
  }
  return {cells, {x.low(), y.low()}, {x.step(), y.step()}, true, forward};
}

void MapViewport::setFrame(const MapFrame& frame) {
  frame_ = frame;
  show(centre(), zoom_);
}

void MapViewport::setArrayOrder(bool isOn) {
  isInArrayOrder_ = isOn;
  Q_EMIT changed();
}

QTransform MapViewport::toScreen(const QRectF& room) const {
  const double aspect = frame_.step.height() / frame_.step.width();
  const QPoint ahead = frame_.forward;
  const QTransform turn = isInArrayOrder_ ? QTransform()
                                          : QTransform(ahead.y(), -ahead.x(), -ahead.x() * aspect,
                                                       -ahead.y() * aspect, 0, 0);
  const QSizeF whole = turn.mapRect(QRectF({}, frame_.cells)).size();
  const double scale =
      zoom_ * std::min(room.width() / whole.width(), room.height() / whole.height());
  return QTransform::fromTranslate(-centre().x(), -centre().y()) * turn *
         QTransform::fromScale(scale, scale) *
         QTransform::fromTranslate(room.center().x(), room.center().y());
}

void MapViewport::zoomAbout(QPointF anchor, double factor) {
  const double zoom = clampedZoom(zoom_ * factor);
  show(anchor + (centre() - anchor) * zoom_ / zoom, zoom);
}

void MapViewport::panBy(QPointF cells) {
  show(centre() + cells, zoom_);
}

void MapViewport::centreOn(QPointF cells) {
  show(cells, zoom_);
}

void MapViewport::reveal(QPointF cells) {
  const QPointF away = (cells - centre()) * 2 * zoom_;
  if (std::abs(away.x()) > frame_.cells.width() || std::abs(away.y()) > frame_.cells.height()) {
    centreOn(cells);
  }
}

void MapViewport::fitAll() {
  show(centre(), 1);
}

void MapViewport::show(QPointF centre, double zoom) {
  zoom_ = clampedZoom(zoom);
  const double margin = 0.5 / zoom_;
  centre_ = {std::clamp(centre.x() / frame_.cells.width(), margin, 1 - margin),
             std::clamp(centre.y() / frame_.cells.height(), margin, 1 - margin)};
  Q_EMIT changed();
}

double MapViewport::clampedZoom(double zoom) const {
  constexpr double fewestCells = 4;
  return std::max(
      1.0, std::min(zoom, std::max(frame_.cells.width(), frame_.cells.height()) / fewestCells));
}

}  // namespace batchscope::widgets
