#pragma once

#include "widgets/bev/bev_state.h"
#include "widgets/common/axis_canvas.h"
#include "widgets/common/lane.h"

namespace batchscope::widgets {

/// Shows the point array cut into its intervals, above a lane for each kind of fault.
class StripView final : public AxisCanvas {
  Q_OBJECT

 public:
  explicit StripView(BevState& state, QWidget* parent = nullptr);

  QSize minimumSizeHint() const override;

  /// Paints the faults of the whole array, for a minimap.
  void paintOverview(const LaneFrame& frame) const;

 protected:
  std::optional<int64_t> elementAt(QPoint point, bool nearest) const override;
  IndexRange segmentAround(int64_t point) const override;
  QString toolTipOf(int64_t point) const override;
  void paintEvent(QPaintEvent* event) override;

 private:
  std::vector<Lane> lanes() const;
  void paintIntervals(const LaneFrame& frame) const;
  void paintRanks(const LaneFrame& frame) const;
  void paintCameras(const LaneFrame& frame) const;
  void paintFaults(const LaneFrame& frame, uint8_t marks) const;

  BevState& state_;
};

}  // namespace batchscope::widgets
