#pragma once

#include <QPainter>

#include "widgets/bev/layer_colours.h"

namespace batchscope::widgets {

inline constexpr QColor boxColour(0xff, 0x7a, 0xc8);

/// Draws the parts of a map.
class MapPainter {
 public:
  /// `room` is the space for the map itself, without its axes.
  MapPainter(QPainter& painter, const BevState& state, const QRect& room);

  /// Returns the part of the room that the grid fills.
  const QRect& frame() const { return frame_; }

  /// Returns the frame, widened to hold the titles and the keys above and below it.
  const QRect& captioned() const { return captioned_; }

  void paintCells(const ColouredLayer& colours) const;
  void paintAxes(bool withTitles) const;
  void paintWedges() const;
  /// Paints the lidar's points and the boxes.
  void paintScene() const;
  void paintCar() const;
  void paintMarks() const;
  void paintFocus() const;
  void paintOutlineOf(int64_t place, double width) const;

 private:
  /// Returns the cells in sight, in the grid's own x and y, however the map is turned.
  QRect visibleCells() const;
  QRectF rectOf(int64_t place) const;
  QPointF pointOf(const bev::Vector3& place) const;
  void paintValues(const ColouredLayer& colours) const;
  void paintAxis(Qt::Orientation orientation) const;
  void paintName(int64_t camera, const QLineF& heading, QRegion& taken) const;
  void paintRay(int64_t pixel) const;

  QPainter& painter_;
  const BevState& state_;
  const MapFrame& map_;
  QTransform toScreen_;
  QRect frame_;
  QRect captioned_;
};

/// Returns the brush for cells that no point falls in.
QBrush emptyCellBrush();

/// Strokes a light line over a dark one, so that it shows on any colour.
void strokeWithHalo(QPainter& painter, const QPainterPath& path, const QColor& colour,
                    double width);

}  // namespace batchscope::widgets
