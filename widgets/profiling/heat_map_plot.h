#pragma once

#include "widgets/common/view_heading.h"
#include "widgets/profiling/shape_plot.h"

namespace batchscope::widgets {

/// Shows one quantity over two axes, with the measured points marked and what has no answer
/// hatched. A click asks about the shape there.
class HeatMapPlot final : public ShapePlot {
  Q_OBJECT

 public:
  explicit HeatMapPlot(EstimateState& estimates, QWidget* parent = nullptr);

  Readout readoutAt(QPoint point) const override;

  /// Returns the ramp of a map's colours, from its least value to its greatest.
  static LegendEntry legendOf(const profiling::HeatMap& map);

 protected:
  bool draw(const profiling::ShapeView& view) override;
};

}  // namespace batchscope::widgets
