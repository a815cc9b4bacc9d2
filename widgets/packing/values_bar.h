#pragma once

#include <QWidget>

#include "widgets/packing/packing_state.h"

class QComboBox;
class QToolButton;

namespace batchscope::widgets {

/// Chooses which of a batch's other tensors the views show. It hides if the batch has none.
class ValuesBar : public QWidget {
  Q_OBJECT

 public:
  explicit ValuesBar(PackingState& state, QWidget* parent = nullptr);

 Q_SIGNALS:
  void largestRequested();

 private:
  void listSeries();
  void showChoice();

  PackingState& state_;
  QComboBox* choices_;
  QToolButton* largest_;
};

}  // namespace batchscope::widgets
