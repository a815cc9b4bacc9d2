#pragma once

#include <QLabel>
#include <QSlider>
#include <QWidget>

#include "widgets/bev/bev_state.h"

namespace batchscope::widgets {

/// Lets the user try another grid, by choosing how far it reaches from its centre and how large a
/// cell is.
class GridSliders : public QWidget {
  Q_OBJECT

 public:
  explicit GridSliders(BevState& state, QWidget* parent = nullptr);

 Q_SIGNALS:
  /// `bounds` holds values for xbound and ybound.
  void boundsChosen(const Settings& bounds);

 private:
  void showGrid();
  void chooseBounds(const QSlider* moved);

  BevState& state_;
  QSlider* reach_;
  QSlider* cell_;
  QLabel* reachText_;
  QLabel* cellText_;
  /// This is y's extent divided by x's. It is kept during a drag, so that rounding cannot shift it.
  double aspect_ = 1;
};

}  // namespace batchscope::widgets
