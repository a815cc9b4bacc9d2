#pragma once

#include "widgets/common/plot.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Plots the measured points, the methods' lines, and the marks on faults, answers and the
/// selection.
class LatencyPlot : public Plot {
  Q_OBJECT

 public:
  explicit LatencyPlot(ProfilingState& state, QWidget* parent = nullptr);

  const std::vector<Series>& series() const { return series_; }

  const std::vector<Band>& bands() const { return bands_; }

  Readout readoutAt(QPoint point) const;

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct Hit {
    const DrawnSet* drawn = nullptr;
    profiling::Sample sample;
  };

  std::optional<Hit> rowNear(QPoint point) const;
  QString headOf(const DrawnSet& drawn, double x) const;
  QString valueText(const DrawnSet& drawn, double x, double microseconds) const;
  Readout readoutOfRow(const Hit& hit) const;
  void showState();

  ProfilingState& state_;
  std::vector<Series> series_;
  std::vector<Band> bands_;
};

}  // namespace batchscope::widgets
