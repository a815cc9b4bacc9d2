#pragma once

#include <QToolBar>

#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Holds the switches for each method's line, for the logarithmic axes, and for throughput.
class PlotBar : public QToolBar {
  Q_OBJECT

 public:
  explicit PlotBar(ProfilingState& state, QWidget* parent = nullptr);

 private:
  QAction* addSwitch(const QString& text, const QString& meaning, const QString& tip);
  void showState();

  ProfilingState& state_;
  QList<QAction*> methods_;
  QAction* logX_;
  QAction* logY_;
  QAction* throughput_;
};

}  // namespace batchscope::widgets
