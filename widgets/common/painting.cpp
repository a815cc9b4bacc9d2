#include "widgets/common/painting.h"

#include <algorithm>
#include <numeric>

#include <QTextLayout>

#include "engine/core/text.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

/// Shaping a text costs more than drawing it, and zoomed-out views try hundreds that cannot fit.
/// This adds up only its Latin letters, with room to spare for kerning.
bool isPlainlyWider(const QFontMetrics& metrics, const QString& text, int width) {
  constexpr char16_t firstCombiningMark = 0x300;
  int room = width + width / 4;
  for (const QChar letter : text) {
    room -= letter.unicode() < firstCombiningMark && letter.isPrint()
                ? metrics.horizontalAdvance(letter)
                : 0;
    if (room < 0) {
      return true;
    }
  }
  return false;
}

/// Returns the share of the spare height that lies above a text.
double shareAbove(Qt::Alignment alignment) {
  if (alignment.testFlag(Qt::AlignVCenter)) {
    return 0.5;
  }
  return alignment.testFlag(Qt::AlignBottom) ? 1 : 0;
}

}  // namespace

void RectRuns::add(const QRect& rect) {
  if (rect.isEmpty()) {
    return;
  }
  if (!rects_.empty()) {
    QRect& last = rects_.back();
    if (last.right() + 1 == rect.left() && last.top() == rect.top() &&
        last.height() == rect.height()) {
      last.setRight(rect.right());
      return;
    }
  }
  rects_.push_back(rect);
}

void RectRuns::fill(QPainter& painter, const QBrush& brush) const {
  for (const QRect& rect : rects_) {
    painter.fillRect(rect, brush);
  }
}

QRect rectOf(IndexRange range, const AxisScale& scale, const QRect& lane, int leastWidth) {
  const int left = scale.xOf(range.begin);
  const int width = scale.xOf(range.end) - left;
  const int lacking = std::max(0, leastWidth - width);
  return {left - lacking / 2, lane.top(), width + lacking, lane.height()};
}

void paintChip(QPainter& painter, const QRect& cell, const QBrush& fill, const QString& text,
               const QColor& ink) {
  constexpr int leastRoundedSize = 18;
  if (cell.width() < leastRoundedSize || cell.height() < leastRoundedSize) {
    painter.fillRect(cell.adjusted(0, 0, -1, 0), fill);
    return;
  }
  const QRect chip = cell.adjusted(1, 0, -1, 0);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(fill);
  painter.drawRoundedRect(chip, 3, 3);
  painter.setRenderHint(QPainter::Antialiasing, false);
  paintTextIfFits(painter, chip, text, ink);
}

bool paintTextIfFits(QPainter& painter, const QRect& rect, const QString& text, const QColor& ink,
                     Qt::Alignment alignment) {
  const QFontMetrics metrics = painter.fontMetrics();
  if (text.isEmpty() || metrics.ascent() > rect.height() ||
      isPlainlyWider(metrics, text, rect.width())) {
    return false;
  }
  // One layout both measures and draws the text, so that it is shaped only once.
  QTextOption option(alignment & Qt::AlignHorizontal_Mask);
  option.setWrapMode(QTextOption::NoWrap);
  option.setTextDirection(Qt::LeftToRight);
  option.setFlags(QTextOption::IncludeTrailingSpaces);
  QTextLayout layout(text, painter.font(), painter.device());
  layout.setTextOption(option);
  layout.setCacheEnabled(true);
  layout.beginLayout();
  QTextLine line = layout.createLine();
  line.setLineWidth(rect.width());
  layout.endLayout();
  if (qRound(line.horizontalAdvance()) + 2 > rect.width()) {
    return false;
  }
  painter.setPen(ink);
  line.draw(&painter, QPointF(rect.left(), rect.top() + shareAbove(alignment) *
                                                            (rect.height() - line.height())));
  return true;
}

void paintOutline(QPainter& painter, const QRect& rect, const QColor& colour, double width,
                  Qt::PenStyle style) {
  const double inset = width / 2;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(colour, width, style));
  painter.setBrush(Qt::NoBrush);
  painter.drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), 2, 2);
  painter.setRenderHint(QPainter::Antialiasing, false);
}

void paintFocusEdge(QPainter& painter, const QWidget& view) {
  if (view.hasFocus()) {
    painter.fillRect(0, 0, 2, view.height(), translucent(theme().accent, 0.7));
  }
}

void paintPointer(QPainter& painter, double x, const QRect& area, const QColor& fill) {
  constexpr double halfWidth = 4.5;
  constexpr double height = 7;
  const double tip = area.bottom() + 0.5;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(outlineOf(fill), 1));
  painter.setBrush(fill);
  painter.drawPolygon(
      QPolygonF{{x - halfWidth, tip - height}, {x + halfWidth, tip - height}, {x, tip}});
  painter.setRenderHint(QPainter::Antialiasing, false);
}

void paintRuler(QPainter& painter, const AxisScale& scale, const QRect& area) {
  const IndexRange shownRange = scale.visible();
  const int room = painter.fontMetrics().horizontalAdvance(shown(grouped(shownRange.end))) +
                   2 * painter.fontMetrics().height();
  const int64_t step = scale.tickStep(room);
  for (int64_t index = shownRange.begin / step * step; index < shownRange.end; index += step) {
    const int x = scale.xOf(index);
    if (x < area.left()) {
      continue;
    }
    painter.fillRect(x, area.top() + 3, 1, area.height() - 3, theme().border);
    paintTextIfFits(painter, QRect(QPoint(x + 4, area.top()), area.bottomRight()),
                    shown(grouped(index)), theme().mutedText, Qt::AlignLeft | Qt::AlignVCenter);
  }
}

void shareHeight(std::span<const int64_t> counts, int height, std::span<int> heights) {
  const int64_t total = std::accumulate(counts.begin(), counts.end(), int64_t{0});
  const int least = std::min(3, height / static_cast<int>(counts.size()));
  int left = height;
  for (size_t part = 0; part < counts.size(); ++part) {
    heights[part] =
        counts[part] == 0 ? 0 : std::max(least, static_cast<int>(counts[part] * height / total));
    left -= heights[part];
  }
  if (total > 0) {
    heights[std::ranges::max_element(counts) - counts.begin()] += left;
  }
}

}  // namespace batchscope::widgets
