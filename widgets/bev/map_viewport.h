#pragma once

#include <QObject>
#include <QRectF>
#include <QTransform>

#include "engine/bev/bev_view.h"

namespace batchscope::widgets {

/// Where the grid lies around the car. A place in *cells* is (x, y) in fractions of an index.
struct MapFrame {
  QSizeF cells{1, 1};
  QPointF corner;
  QSizeF step{1, 1};
  /// If this is false, the bounds are unknown and the unit is a cell.
  bool isInMetres = false;

  QPoint forward{1, 0};  ///< The car drives along this direction of the grid.

  static MapFrame of(const bev::BevView& view);

  QPoint left() const { return {-forward.y(), forward.x()}; }

  QPointF metresOf(QPointF inCells) const {
    return corner + QPointF(inCells.x() * step.width(), inCells.y() * step.height());
  }

  QPointF cellsOf(const bev::Vector3& place) const {
    return {(place.x - corner.x()) / step.width(), (place.y - corner.y()) / step.height()};
  }
};

inline QPointF centreOf(const bev::GridPlace& place) {
  return {static_cast<double>(place.x) + 0.5, static_cast<double>(place.y) + 0.5};
}

/// Holds which part of the grid is on screen, and which way up it is. All maps share it.
class MapViewport : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  const MapFrame& frame() const { return frame_; }

  void setFrame(const MapFrame& frame);

  /// In array order, x runs to the right and y down, as imshow draws it. Otherwise forward is up.
  bool isInArrayOrder() const { return isInArrayOrder_; }

  void setArrayOrder(bool isOn);

  /// Returns the transform from cells to the pixels of a widget that has `room` for the map.
  QTransform toScreen(const QRectF& room) const;

  /// A factor above 1 zooms in. `anchor`, in cells, stays where it is on screen.
  void zoomAbout(QPointF anchor, double factor);
  void panBy(QPointF cells);
  void centreOn(QPointF cells);

  /// Centres a place that is near the rim of the view, or past it.
  void reveal(QPointF cells);
  void fitAll();

  QPointF centre() const {
    return {centre_.x() * frame_.cells.width(), centre_.y() * frame_.cells.height()};
  }

  double zoom() const { return zoom_; }

 Q_SIGNALS:
  void changed();

 private:
  void show(QPointF centre, double zoom);
  double clampedZoom(double zoom) const;

  MapFrame frame_;
  bool isInArrayOrder_ = false;
  /// This is in shares of the grid's size, so that it survives a change of bounds.
  QPointF centre_{0.5, 0.5};
  double zoom_ = 1;
};

}  // namespace batchscope::widgets
