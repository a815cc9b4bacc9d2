#pragma once

#include <QWidget>

#include "widgets/packing/packing_state.h"
#include "widgets/packing/sequences_model.h"

class QItemSelection;
class QTableView;

namespace batchscope::widgets {

/// The table of sequences, beside their figures.
class SequencesView : public QWidget {
  Q_OBJECT

 public:
  explicit SequencesView(PackingState& state, QWidget* parent = nullptr);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void followSelection();
  void selectRows(const QItemSelection& rows);

  PackingState& state_;
  SequencesModel* model_;
  QTableView* table_;
  bool following_ = false;
};

}  // namespace batchscope::widgets
