#pragma once

#include <QWidget>

#include "widgets/positions/positions_state.h"

namespace batchscope::widgets {

/// Shows which axis each rotary frequency takes its position from.
class FrequenciesView : public QWidget {
  Q_OBJECT

 public:
  explicit FrequenciesView(PositionsState& state, QWidget* parent = nullptr);

  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::string axes_;
};

}  // namespace batchscope::widgets
