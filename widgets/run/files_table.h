#pragma once

#include <QWidget>

#include "widgets/run/run_state.h"

class QTableView;

namespace batchscope::widgets {

/// Lists the files that pass the filter. The keys select one, and a click or Enter asks to open it.
class FilesTable : public QWidget {
  Q_OBJECT

 public:
  explicit FilesTable(RunState& state, QWidget* parent = nullptr);

  QTableView& view() const { return *view_; }

 Q_SIGNALS:
  void openRequested(int64_t file);

 private:
  class Model;

  void takeFiles();
  void showSelection();

  RunState& state_;
  Model* model_;
  QTableView* view_;
  bool isSelecting_ = false;
};

}  // namespace batchscope::widgets
