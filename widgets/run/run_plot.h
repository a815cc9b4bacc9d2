#pragma once

#include "widgets/common/axis_canvas.h"
#include "widgets/common/painting.h"
#include "widgets/run/run_lanes.h"

namespace batchscope::widgets {

/// Plots a run's findings and figures along its dumps. A click asks to open the dump nearest to the
/// pointer, and a drag zooms.
class RunPlot : public AxisCanvas {
  Q_OBJECT

 public:
  explicit RunPlot(RunState& state, QWidget* parent = nullptr);

  /// Sets the text that is shown while there are no dumps.
  void setPlaceholder(const QString& text);

  /// Returns where a dump is drawn in the lane of that title.
  QPoint pointOf(int64_t dump, const QString& lane) const;

  QSize minimumSizeHint() const override;

 Q_SIGNALS:
  void openRequested(int64_t dump);

 protected:
  std::optional<int64_t> elementAt(QPoint point, bool nearest) const override;
  IndexRange segmentAround(int64_t element) const override;
  QString toolTipOf(int64_t element) const override;

  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  std::vector<Lane> plainLanes() const;
  std::vector<QRect> rects() const;
  void takeRun();
  void paintLanes(QPainter& painter) const;
  void paintCursor(QPainter& painter, IndexRange dumps, const QColor& colour) const;

  RunState& state_;
  /// This keeps alive the run that the lanes refer to.
  std::shared_ptr<const audit::Run> run_;
  std::vector<RunLane> lanes_;
  PaintCache cache_;
  QString placeholder_;
};

}  // namespace batchscope::widgets
