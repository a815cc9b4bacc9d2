#pragma once

#include <vector>

#include "widgets/common/plot.h"
#include "widgets/common/view_heading.h"
#include "widgets/positions/positions_state.h"

namespace batchscope::widgets {

/// Plots t, h and w against the token, with the segments as bands. The plot is given only as many
/// points as it has pixels.
class CurvesView : public Plot {
  Q_OBJECT

 public:
  explicit CurvesView(PositionsState& state, QWidget* parent = nullptr);

  static std::vector<LegendEntry> legendOf(const positions::PositionsView& view);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  void showSelection();
  /// A band's picture stands above the curves if they begin below `middle`.
  std::vector<Band> bandsOver(const std::vector<Cell>& cells, double middle) const;
  int64_t tokenNear(double x) const;
  QString readoutAt(double x) const;

  PositionsState& state_;
};

}  // namespace batchscope::widgets
