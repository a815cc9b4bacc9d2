#pragma once

#include <optional>

#include <QWidget>

#include "widgets/bev/bev_state.h"

namespace batchscope::widgets {

QColor colourOf(bev::Fate fate);
QString nameOfFate(bev::Fate fate);

/// Shows the frustum points by range and height, with the z bounds as two lines to drag.
class SideView : public QWidget {
  Q_OBJECT

 public:
  explicit SideView(BevState& state, QWidget* parent = nullptr);

  /// Returns where a range and a height are drawn. There must be a side picture.
  QPointF pointOf(double range, double height) const;

 Q_SIGNALS:
  void boundsDragged(double low, double high);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  /// Returns the side picture, or null if there is none.
  const bev::SidePicture* picture() const;
  QRect plotRect() const;
  std::array<double, 2> bounds() const;
  std::optional<size_t> boundAt(QPointF point) const;
  void paintAxes(QPainter& painter) const;
  void paintPoints(QPainter& painter) const;
  void paintBounds(QPainter& painter) const;
  void paintRay(QPainter& painter, int64_t pixel) const;

  /// The plotted plane changes with the bounds, so a drag keeps using the plane that it began in.
  struct Drag {
    size_t bound = 0;
    bev::SidePlane plane;
    std::array<double, 2> bounds;
  };

  BevState& state_;
  std::optional<Drag> drag_;
};

}  // namespace batchscope::widgets
