#pragma once

#include <QWidget>

#include "widgets/run/run_plot.h"

class QCheckBox;

namespace batchscope::widgets {

/// Shows a run's plot above its files.
class RunPage : public QWidget {
  Q_OBJECT

 public:
  explicit RunPage(RunState& state, QWidget* parent = nullptr);

  QCheckBox& follow() const { return *follow_; }

  RunPlot& plot() const { return *plot_; }

  /// `status` says how far the work is. If it is empty, the heading says what a click does.
  void showStatus(const QString& status);

 Q_SIGNALS:
  void openRequested(int64_t file);

 private:
  QWidget* makeOriginalButton();

  RunState& state_;
  ViewHeading* heading_;
  QCheckBox* follow_;
  RunPlot* plot_;
};

}  // namespace batchscope::widgets
