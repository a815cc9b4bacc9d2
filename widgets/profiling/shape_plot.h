#pragma once

#include "widgets/common/plot.h"
#include "widgets/profiling/axis_scale.h"
#include "widgets/profiling/estimate_state.h"

namespace batchscope::widgets {

/// The base of the slice and the heat map. Each is drawn anew when the answer, the theme or its
/// size changes.
class ShapePlot : public Plot {
  Q_OBJECT

 public:
  explicit ShapePlot(EstimateState& estimates, QWidget* parent = nullptr);

  const std::vector<Series>& series() const { return series_; }

  virtual Readout readoutAt(QPoint point) const = 0;

  static QBrush refusedBrush();

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

  /// Draws a view, and returns false if that has nothing for this plot.
  virtual bool draw(const profiling::ShapeView& view) = 0;

  EstimateState& estimates() const { return estimates_; }

  void showSeries(const Axis& x, const Axis& y, std::vector<Series> series);

  /// Returns an axis of sizes, with as many ticks as have room in so many pixels.
  Axis axisOf(const profiling::Surface& surface, const profiling::DrawnAxis& drawn, int room) const;

  /// Returns the size that a click asks for: a measured one if that is within a few pixels, and
  /// else the clicked one, rounded to three significant digits.
  double sizeClicked(const profiling::Surface& surface, const profiling::DrawnAxis& drawn,
                     Qt::Orientation direction, QPoint point) const;

 private:
  void redraw();

  EstimateState& estimates_;
  std::vector<Series> series_;
};

}  // namespace batchscope::widgets
