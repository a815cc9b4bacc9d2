#pragma once

#include "widgets/profiling/shape_plot.h"

namespace batchscope::widgets {

/// Plots the estimates along one axis through the asked shape, with their range as a band and the
/// rows behind the answer. A click asks about the shape there.
class SlicePlot final : public ShapePlot {
  Q_OBJECT

 public:
  explicit SlicePlot(EstimateState& estimates, QWidget* parent = nullptr);

  Readout readoutAt(QPoint point) const override;

  static QColor bandColour();
  static QColor sourceColour();

 protected:
  bool draw(const profiling::ShapeView& view) override;
};

}  // namespace batchscope::widgets
