#pragma once

#include <QWidget>

#include "engine/audit/run.h"

class QLabel;

namespace batchscope::widgets {

/// Says which batch of a run is open, in whichever workspace, and steps to its neighbours.
class RunStepper : public QWidget {
  Q_OBJECT

 public:
  explicit RunStepper(QWidget* parent = nullptr);

  /// Shows the label of a file. The stepper hides unless `run` has that file.
  void showFile(const audit::Run* run, const std::string& file);

 Q_SIGNALS:
  void stepped(int direction);

 private:
  QLabel* label_;
};

}  // namespace batchscope::widgets
