#pragma once

#include <QLabel>
#include <QSlider>
#include <QWidget>

#include "widgets/bev/bev_state.h"

namespace batchscope::widgets {

/// Try another grid: how far it reaches from its centre, and how large a cell is.
class GridSliders : public QWidget {
  Q_OBJECT

 public:
  explicit GridSliders(BevState& state, QWidget* parent = nullptr);

 Q_SIGNALS:
  /// For xbound and ybound.
  void boundsChosen(const Settings& bounds);

 private:
  void showGrid();
  void chooseBounds(const QSlider* moved);

  BevState& state_;
  QSlider* reach_;
  QSlider* cell_;
  QLabel* reachText_;
  QLabel* cellText_;
  double aspect_ = 1;  ///< y's extent over x's, which rounding must not wear away during a drag
};

}  // namespace batchscope::widgets
