#pragma once

#include <QWidget>

#include "widgets/profiling/profiling_state.h"
#include "widgets/profiling/rows_model.h"

class QCheckBox;
class QLabel;
class QTableView;

namespace batchscope::widgets {

/// Lists the rows of the chosen curves, or of the whole table. A row and its point are selected
/// together.
class RowsPane : public QWidget {
  Q_OBJECT

 public:
  explicit RowsPane(ProfilingState& state, QWidget* parent = nullptr);

 private:
  bool listsAll() const;
  void showRows();
  void followRow();

  ProfilingState& state_;
  RowsModel* model_;
  QTableView* table_;
  QCheckBox* allRows_;
  QLabel* tally_;
  bool isSyncing_ = false;
};

}  // namespace batchscope::widgets
