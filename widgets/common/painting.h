#pragma once

// What the painted views share.

#include <span>
#include <vector>

#include <QPainter>
#include <QPixmap>
#include <QWidget>

#include "widgets/common/axis_layout.h"

namespace batchscope::widgets {

/// From this width on, elements are drawn one by one, with gaps between them.
inline constexpr double leastChipWidth = 6;

/// Rectangles of one brush. Neighbours of one height merge, so a long run is a single fill.
class RectRuns {
 public:
  void add(const QRect& rect);
  void fill(QPainter& painter, const QBrush& brush) const;

 private:
  std::vector<QRect> rects_;
};

inline QRect rectOf(const Cell& cell, const QRect& lane) {
  return {cell.left, lane.top(), cell.width(), lane.height()};
}

/// Returns the rectangle of a range in a lane, at least `leastWidth` pixels wide.
QRect rectOf(IndexRange range, const AxisScale& scale, const QRect& lane, int leastWidth = 1);

/// Paints one element, with its text if that fits.
void paintChip(QPainter& painter, const QRect& cell, const QBrush& fill, const QString& text = {},
               const QColor& ink = {});

/// Draws nothing, and returns false, if the text does not fit.
bool paintTextIfFits(QPainter& painter, const QRect& rect, const QString& text, const QColor& ink,
                     Qt::Alignment alignment = Qt::AlignCenter);

void paintOutline(QPainter& painter, const QRect& rect, const QColor& colour, double width,
                  Qt::PenStyle style = Qt::SolidLine);

/// Paints a blue line at the left edge of a view, if the view has the focus.
void paintFocusEdge(QPainter& painter, const QWidget& view);

/// Paints a triangle at the bottom of `area` that points down at `x`.
void paintPointer(QPainter& painter, double x, const QRect& area, const QColor& fill);

/// Paints ticks with round numbers along the axis.
void paintRuler(QPainter& painter, const AxisScale& scale, const QRect& area);

/// Splits `height` by `counts`. Any count above 0 gets a few pixels, however small its share.
void shareHeight(std::span<const int64_t> counts, int height, std::span<int> heights);

/// Keeps the part of a widget's picture that seldom changes, so that a repaint only copies it.
class PaintCache {
 public:
  void clear() { pixmap_ = {}; }

  template <class Paint>
  void draw(QPainter& painter, const QWidget& widget, const Paint& paint) {
    const double ratio = painter.device()->devicePixelRatio();
    if (pixmap_.size() != widget.size() * ratio) {
      pixmap_ = QPixmap(widget.size() * ratio);
      pixmap_.setDevicePixelRatio(ratio);
      QPainter cachePainter(&pixmap_);
      cachePainter.setFont(painter.font());
      paint(cachePainter);
    }
    painter.drawPixmap(0, 0, pixmap_);
  }

 private:
  QPixmap pixmap_;
};

}  // namespace batchscope::widgets
