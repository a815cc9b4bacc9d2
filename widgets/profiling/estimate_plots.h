#pragma once

#include <QWidget>

#include "widgets/profiling/heat_map_plot.h"
#include "widgets/profiling/profiling_state.h"
#include "widgets/profiling/slice_plot.h"

class QComboBox;
class QLabel;
class QSplitter;

namespace batchscope::widgets {

/// Shows the slice and the heat map through the asked shape, with lists to choose their axes.
class EstimatePlots : public QWidget {
  Q_OBJECT

 public:
  explicit EstimatePlots(ProfilingState& state, QWidget* parent = nullptr);

  /// Returns the map if that was clicked last, and else the slice.
  const Plot& plotInFocus() const;

  /// Says what that plot shows.
  QString titleOfPlotInFocus() const;

 private:
  QComboBox* makeList(const QString& name, const QString& meaning);
  void takeChoices();
  void showView();
  void showChoices(const profiling::ShapeView& view);
  void showHeadings(const profiling::ShapeView& view);

  ProfilingState& state_;
  SlicePlot* slice_;
  HeatMapPlot* map_;
  ViewHeading* heading_;
  ViewHeading* sliceLegend_;
  ViewHeading* mapLegend_;
  QComboBox* along_;
  QComboBox* up_;
  QComboBox* quantity_;
  QWidget* mapPane_ = nullptr;
  QSplitter* splitter_ = nullptr;
  QLabel* placeholder_;
  bool isMapInFocus_ = false;
};

}  // namespace batchscope::widgets
