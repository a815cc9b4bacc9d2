#include "widgets/common/lane.h"

#include "widgets/common/painting.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

int laneGap(int lineHeight) {
  return lineHeight * 2 / 5;
}

}  // namespace

int leastLanesHeight(std::span<const Lane> lanes, int lineHeight) {
  int height = 0;
  for (const Lane& lane : lanes) {
    height += static_cast<int>(lane.lines * lineHeight) + laneGap(lineHeight);
  }
  return height;
}

std::vector<QRect> laneRects(std::span<const Lane> lanes, const QRect& area, int lineHeight) {
  double growth = 0;
  for (const Lane& lane : lanes) {
    growth += lane.growth;
  }
  const double spare = std::max(0, area.height() - leastLanesHeight(lanes, lineHeight));

  std::vector<QRect> rects;
  int top = area.top();
  for (const Lane& lane : lanes) {
    const int height = static_cast<int>(lane.lines * lineHeight) +
                       static_cast<int>(growth > 0 ? spare * lane.growth / growth : 0);
    rects.emplace_back(area.left(), top, area.width(), height);
    top += height + laneGap(lineHeight);
  }
  return rects;
}

void paintLaneTitle(QPainter& painter, const Lane& lane, const QRect& rect) {
  const int line = painter.fontMetrics().height();
  const bool captioned = !lane.caption.isEmpty() && rect.height() + 4 >= 2 * line;
  QRect text(0, rect.center().y() - (captioned ? line : line / 2) + 1, rect.left() - line * 2 / 3,
             line);
  paintTextIfFits(painter, text,
                  painter.fontMetrics().elidedText(lane.title, Qt::ElideMiddle, text.width() - 3),
                  theme().text, Qt::AlignRight | Qt::AlignVCenter);
  if (captioned) {
    text.translate(0, line - 1);
    paintTextIfFits(painter, text, lane.caption, theme().mutedText,
                    Qt::AlignRight | Qt::AlignVCenter);
  }
}

}  // namespace batchscope::widgets
