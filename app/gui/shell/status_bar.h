#pragma once

#include <QStatusBar>
#include <QTimer>

#include "app/gui/document/job_runner.h"
#include "app/gui/workspaces/workspace.h"

class QLabel;
class QProgressBar;
class QToolButton;

namespace batchscope::gui {

/// Shows the batch's headline and verdict, any running work with a button to cancel it, and the
/// device.
class StatusBar : public QStatusBar {
  Q_OBJECT

 public:
  explicit StatusBar(JobRunner& jobs, QWidget* parent = nullptr);

  void showOutcome(const Outcome& outcome);

 Q_SIGNALS:
  void findingsRequested();

 private:
  QWidget* makeProgress(JobRunner& jobs);

  QLabel* headline_;
  QToolButton* findings_;
  QLabel* device_;
  QTimer progressDelay_;
};

}  // namespace batchscope::gui
