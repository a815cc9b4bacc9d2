#pragma once

#include <optional>

#include <QWidget>

#include "widgets/bev/layer_colours.h"
#include "widgets/common/painting.h"

namespace batchscope::widgets {

/// Shows the grid from above. A click selects a cell, a drag pans, and the wheel zooms.
class MapView : public QWidget {
  Q_OBJECT

 public:
  MapView(BevState& state, Shows shows, QWidget* parent = nullptr);

  /// Returns where the centre of the cell with these indices is drawn.
  QPoint pointOfCell(int64_t y, int64_t x) const;

  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  QRect room() const;
  QPointF cellsAt(QPointF point) const;
  Selection cellAt(QPointF point) const;
  void repaintAll();
  void paintStill(QPainter& painter, const ColouredLayer& colours) const;
  void paintKey(QPainter& painter, const QRect& frame, const ColouredLayer& colours) const;
  static void paintNote(QPainter& painter, const QRect& frame, const QString& text);
  void paintReadout(QPainter& painter, const QRect& frame, const QString& text) const;

  BevState& state_;
  Shows shows_;
  PaintCache still_;  ///< This caches all that does not follow the pointer.
  QPointF lastPoint_;
  bool isDragging_ = false;
};

}  // namespace batchscope::widgets
