#pragma once

#include <functional>
#include <span>

#include <QPainter>
#include <QString>

#include "widgets/common/axis_layout.h"

namespace batchscope::widgets {

/// What a lane paints with, and where.
struct LaneFrame {
  QPainter& painter;
  const AxisScale& scale;
  std::span<const Cell> cells;
  QRect rect;
};

/// One strip along a token axis.
struct Lane {
  QString title;
  QString caption;    ///< It stands under the title, if there is room.
  double lines = 1;   ///< This is the least height, in lines of text.
  double growth = 0;  ///< This is the lane's share of any spare height.
  std::function<void(const LaneFrame&)> paint;
};

/// Stacks lanes in `area`, with gaps between them.
std::vector<QRect> laneRects(std::span<const Lane> lanes, const QRect& area, int lineHeight);

int leastLanesHeight(std::span<const Lane> lanes, int lineHeight);

/// Paints the lane's name in the gutter, left of `rect`.
void paintLaneTitle(QPainter& painter, const Lane& lane, const QRect& rect);

}  // namespace batchscope::widgets
