#pragma once

#include "widgets/common/axis_canvas.h"
#include "widgets/common/painting.h"
#include "widgets/packing/packing_state.h"
#include "widgets/packing/token_styles.h"

class QScrollBar;

namespace batchscope::widgets {

/// The rows as they were dumped, coloured by what packing makes of each token.
class SourceRowsView : public AxisCanvas {
  Q_OBJECT

 public:
  explicit SourceRowsView(PackingState& state, QWidget* parent = nullptr);

  /// Returns where a token is drawn, which may be out of sight.
  QRect tokenRect(int64_t token) const;

  /// Scrolls and pans until the token shows.
  void reveal(int64_t token);

  QSize minimumSizeHint() const override;

 protected:
  std::optional<int64_t> elementAt(QPoint point, bool nearest) const override;
  IndexRange segmentAround(int64_t token) const override;
  QString toolTipOf(int64_t token) const override;
  void scrollBy(double notches) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  const packing::SourceRows& source() const { return state_.view()->source; }

  void relayOut();
  std::optional<int64_t> rowToKeep() const;
  QRect rowsArea() const;
  QRect rowRect(int64_t row) const;
  IndexRange visibleRows() const;
  void paintRows(QPainter& painter) const;
  void paintRow(QPainter& painter, int64_t row, std::span<const Cell> cells,
                const std::vector<KindStyle>& styles) const;
  void paintRowsInLanes(QPainter& painter) const;
  void paintSelection(QPainter& painter) const;

  /// Returns a rectangle for each visible row that has any of the tokens.
  std::vector<QRect> rectsOf(IndexRange tokens) const;

  PackingState& state_;
  QScrollBar* scrollBar_;
  PaintCache cache_;
  int rowHeight_ = 1;
  double unscrolledRows_ = 0;
};

}  // namespace batchscope::widgets
