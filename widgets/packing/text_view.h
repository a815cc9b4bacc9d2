#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <QWidget>

#include "widgets/common/view_heading.h"
#include "widgets/packing/packing_state.h"
#include "widgets/packing/text_layout.h"

class QScrollBar;

namespace batchscope::widgets {

/// Each sequence as wrapped text, with what is trained set apart from what is masked.
class TextView : public QWidget {
  Q_OBJECT

 public:
  explicit TextView(PackingState& state, QWidget* parent = nullptr);

  /// What is in sight, a line for each line.
  QString text() const;

  /// Empty if it is out of sight.
  QRect rectOfSlot(int64_t slot) const;

  static std::vector<LegendEntry> legend();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  struct PlacedLine {
    TextLine line;
    QRect rect;
    bool opensSpan = false;

    QRect rectOf(const TextPiece& piece) const {
      return {rect.left() + piece.left, rect.top(), piece.width, rect.height()};
    }
  };

  int lineHeight() const;
  std::vector<PlacedLine> linesInSight() const;
  std::optional<IndexRange> slotsAt(QPoint point) const;
  void relayOut();
  void scrollByLines(int lines);
  void revealSelection();
  void paintPiece(QPainter& painter, const QRect& rect, const TextPiece& piece) const;
  void paintGutter(QPainter& painter, const PlacedLine& placed) const;

  PackingState& state_;
  QScrollBar* scrollBar_;  ///< its value is a slot of the top line
  std::unique_ptr<TextLayout> layout_;
  std::optional<IndexRange> dragAnchor_;
  double unscrolledLines_ = 0;
};

}  // namespace batchscope::widgets
