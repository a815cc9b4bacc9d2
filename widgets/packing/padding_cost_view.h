#pragma once

#include <QWidget>

#include "widgets/packing/packing_state.h"

namespace batchscope::widgets {

/// The slots that THD and BSHD each need for this batch, as two bars of one scale.
class PaddingCostView : public QWidget {
  Q_OBJECT

 public:
  explicit PaddingCostView(PackingState& state, QWidget* parent = nullptr);

  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  PackingState& state_;
};

}  // namespace batchscope::widgets
