#pragma once

#include <optional>
#include <vector>

#include <QWidget>

#include "widgets/packing/packing_state.h"
#include "widgets/packing/text_layout.h"

class QScrollBar;

namespace batchscope::widgets {

/// A view of a batch's text that scrolls by lines, and in which a click or a drag selects. Each
/// subclass says where the lines go.
class TextCanvas : public QWidget {
  Q_OBJECT

 public:
  /// Returns the text that is in sight, with the line breaks that it has on screen.
  QString text() const;

  /// Returns an empty rectangle if the slot is out of sight.
  QRect rectOfSlot(int64_t slot) const;

 protected:
  TextCanvas(PackingState& state, QWidget* parent);

  PackingState& state() const { return state_; }

  /// The subclass defines what the scroll bar's value means. One step should be about one slot.
  QScrollBar& scrollBar() const { return *scrollBar_; }

  int lineHeight() const;

  /// Returns where text must end, left of the scroll bar.
  int rightEdge() const;

  /// Returns whether the slot is in sight, and not cut off at the bottom.
  bool showsSlot(int64_t slot) const;

  /// Lays the text out anew, and fits the scroll bar to it.
  void relayOut();

  /// Forgets the old layout, and returns the largest value of the scroll bar. There may be no view.
  virtual int64_t layOut() = 0;

  // The functions below are called only while there is a view.

  virtual std::vector<PlacedLine> linesInSight() const = 0;
  virtual void scrollByLines(int lines) = 0;
  virtual void bringIntoSight(IndexRange slots) = 0;

  /// Paints all that is not the text itself.
  virtual void paintSurroundings(QPainter& painter) const = 0;

  virtual QString toolTipAt(QPoint point) const;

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
  /// Returns the width of the margin at the right, in which pictures stand beside their tokens.
  int pictureMargin() const;
  void paintPictures(QPainter& painter, const std::vector<PlacedLine>& lines) const;
  std::vector<PlacedLine> placedLines() const;
  std::optional<IndexRange> slotsAt(QPoint point) const;
  void revealSelection();

  PackingState& state_;
  QScrollBar* scrollBar_;
  std::optional<IndexRange> dragAnchor_;
  double unscrolledLines_ = 0;
};

}  // namespace batchscope::widgets
