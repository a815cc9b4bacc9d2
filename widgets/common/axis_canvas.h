#pragma once

#include <optional>

#include <QWidget>

#include "widgets/common/axis_view.h"
#include "widgets/common/selection.h"

namespace batchscope::widgets {

/// Returns the room for names, left of a canvas's axis. It is the same in all views, so that they
/// line up.
int gutterWidth(const QWidget& widget);
int rightMarginWidth(const QWidget& widget);

/// A view along an axis, with the mouse gestures that all of them share: a click or a drag selects,
/// Shift+drag pans, Ctrl+wheel zooms about the pointer.
class AxisCanvas : public QWidget {
  Q_OBJECT

 public:
  AxisCanvas(AxisView& axis, SelectionModel& selection, Space space, QWidget* parent);

  AxisView& axis() const { return axis_; }

  AxisScale scale() const;

  bool isDragging() const { return dragAnchor_.has_value(); }

  /// Returns the largest span of the axis at which each element has room for its id.
  double readableSpan() const;

 protected:
  /// Returns the element at a point. With `nearest`, a point beside the elements gives the nearest
  /// one.
  virtual std::optional<int64_t> elementAt(QPoint point, bool nearest) const = 0;
  virtual IndexRange segmentAround(int64_t element) const = 0;
  virtual QString toolTipOf(int64_t element) const = 0;

  /// Handles the wheel when no modifier is held. It pans, unless a view has rows to scroll.
  virtual void scrollBy(double notches);

  /// Call it when the content changes during a drag, since the drag's anchor then means nothing.
  void endDrag() { dragAnchor_.reset(); }

  bool event(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void panByNotches(double notches);

  AxisView& axis_;
  SelectionModel& selection_;
  Space space_;
  std::optional<int64_t> dragAnchor_;
  std::optional<double> panX_;
  QPoint pressPoint_;
  bool dragging_ = false;
};

}  // namespace batchscope::widgets
