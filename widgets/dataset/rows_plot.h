#pragma once

#include "widgets/common/axis_canvas.h"
#include "widgets/common/painting.h"
#include "widgets/dataset/dataset_state.h"

namespace batchscope::widgets {

/// Draws the lengths, the trained share and the findings along the rows. A column of pixels shows a
/// finding if any of its rows has it.
class RowsPlot : public AxisCanvas {
  Q_OBJECT

 public:
  explicit RowsPlot(DatasetState& state, QWidget* parent = nullptr);

  void setPlaceholder(const QString& text);
  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

  /// Returns the lane of a finding of the picture.
  QRect laneOfFinding(int64_t index) const;

 Q_SIGNALS:
  /// Asks to open a row. If `rule` is not null, the row opens at its offender of that rule.
  void openRequested(int64_t row, const batchscope::Rule* rule);

 protected:
  std::optional<int64_t> elementAt(QPoint point, bool nearest) const override;

  IndexRange segmentAround(int64_t element) const override { return IndexRange::one(element); }

  QString toolTipOf(int64_t element) const override;
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct SummedCell {
    Cell cell;
    scan::RowSums sums;
  };

  /// What a lane marks. The last lane takes all findings that have no room for one of their own.
  struct FindingLane {
    const Finding* worst = nullptr;
    uint64_t marks = 0;
    int64_t findings = 0;
  };

  FindingLane findingLane(int index) const;
  int findingLaneCount() const;
  QRect measureLane(int index) const;
  FindingLane findingLaneAt(QPoint point) const;
  void paintContent(QPainter& painter) const;
  void paintName(QPainter& painter, const QRect& lane, const QString& name,
                 const QColor& ink) const;
  void paintNameAndScale(QPainter& painter, const QRect& lane, const QString& name,
                         const QString& range) const;
  void paintLengths(QPainter& painter, const std::vector<SummedCell>& cells) const;
  void paintShares(QPainter& painter, const std::vector<SummedCell>& cells) const;
  void paintFindings(QPainter& painter, const std::vector<SummedCell>& cells) const;

  DatasetState& state_;
  QString placeholder_;
  PaintCache cache_;
  QPoint pressed_;
};

}  // namespace batchscope::widgets
