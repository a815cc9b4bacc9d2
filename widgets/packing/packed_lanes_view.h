#pragma once

#include <vector>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/lane.h"
#include "widgets/packing/packing_state.h"

namespace batchscope::widgets {

/// The batch: all its lanes on one axis of slots.
class PackedLanesView : public AxisCanvas {
  Q_OBJECT

 public:
  explicit PackedLanesView(PackingState& state, QWidget* parent = nullptr);

  /// Returns an empty rectangle if there is no lane of that title.
  QRect laneRect(const QString& title) const;

  QSize minimumSizeHint() const override;

 protected:
  std::optional<int64_t> elementAt(QPoint point, bool nearest) const override;
  IndexRange segmentAround(int64_t slot) const override;
  QString toolTipOf(int64_t slot) const override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void chooseLanes();
  QRect rulerRect() const;
  std::vector<QRect> rectsOfLanes() const;
  void paintSelection(const LaneFrame& frame) const;
  void paintPrediction(const LaneFrame& frame, int64_t slot) const;

  PackingState& state_;
  std::vector<Lane> lanes_;
};

}  // namespace batchscope::widgets
