#pragma once

#include <functional>
#include <optional>

#include <QWidget>

#include "widgets/common/axis_view.h"
#include "widgets/common/lane.h"
#include "widgets/common/painting.h"

namespace batchscope::widgets {

/// A whole axis, with the visible window as a box to drag.
class Minimap : public QWidget {
  Q_OBJECT

 public:
  /// `paintOverview` may draw pointers in the strip above its rectangle.
  Minimap(AxisView& axis, std::function<void(const LaneFrame&)> paintOverview,
          QWidget* parent = nullptr);

  void setTitle(const QString& title) { overview_.title = title; }

  /// Call it when what the overview shows has changed.
  void refresh();

  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  AxisScale wholeScale() const;
  QRect mapRect() const;
  QRect windowRect() const;

  AxisView& axis_;
  Lane overview_;
  PaintCache cache_;
  /// This is the distance from the window's start to where the pointer holds it.
  double grabOffset_ = 0;
};

}  // namespace batchscope::widgets
