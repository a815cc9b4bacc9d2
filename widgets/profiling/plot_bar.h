#pragma once

#include <QToolBar>

#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Switches for each method's line, and for the logarithmic axes.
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
};

}  // namespace batchscope::widgets
