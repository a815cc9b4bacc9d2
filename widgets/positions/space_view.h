#pragma once

#include <optional>

#include <QWidget>

#include "widgets/positions/point_cloud.h"
#include "widgets/positions/positions_state.h"

namespace batchscope::widgets {

/// Shows one sequence's tokens at (t, h, w): text is the diagonal, and each image or video a block.
/// A drag turns it, Shift+drag pans, the wheel zooms, and a click picks a token.
class SpaceView : public QWidget {
  Q_OBJECT

 public:
  explicit SpaceView(PositionsState& state, QWidget* parent = nullptr);

  /// Looks along `axis`, or from a corner if none is given, and fits the tokens in.
  void snapTo(std::optional<int> axis);

  /// Cycles through the views from the corner, along t, along h and along w.
  void snapToNext();

  /// Shows the current segment alone.
  void setIsolating(bool isolating);

  void zoomAbout(QPointF point, double factor);
  void turnBy(QPointF pixels);

  QPoint pointOfToken(int64_t token) const;

  QSize minimumSizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  IndexRange segmentsToShow() const;
  void remake();
  void followSelection();
  void fit();
  void redraw();
  const CloudPicture& picture();
  std::optional<int64_t> tokenAt(QPoint point);
  positions::Position cornerOf(unsigned corner) const;
  void paintBox(QPainter& painter) const;
  void paintAxis(QPainter& painter, int axis) const;
  void paintSelection(QPainter& painter) const;
  QString caption() const;

  PositionsState& state_;
  Camera camera_;
  std::optional<int> snappedTo_;
  IndexRange segments_;
  PointCloud cloud_;
  CloudPicture picture_;  ///< Its image is null while it is stale.
  bool isolating_ = false;
  QPointF pressPoint_;
  QPointF lastPoint_;
  bool dragging_ = false;
};

}  // namespace batchscope::widgets
