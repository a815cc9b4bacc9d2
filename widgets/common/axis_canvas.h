#pragma once

#include <optional>

#include <QWidget>

#include "widgets/common/axis_view.h"
#include "widgets/common/selection.h"

namespace batchscope::widgets {

/// The room left of a canvas's axis, for names. It is the same everywhere, so that views line up.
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

  /// The span at which each element has room for its id.
  double readableSpan() const;

 protected:
  /// The element at a point. With `nearest`, there is one for any point.
  virtual std::optional<int64_t> elementAt(QPoint point, bool nearest) const = 0;
  virtual IndexRange segmentAround(int64_t element) const = 0;
  virtual QString toolTipOf(int64_t element) const = 0;

  /// The wheel without a modifier. It pans, unless a view has rows to scroll.
  virtual void scrollBy(double notches);

  /// For when the content changes under a drag, whose anchor then means nothing.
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
