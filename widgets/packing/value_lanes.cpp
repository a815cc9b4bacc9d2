#include <algorithm>

#include <QObject>

#include "engine/core/text.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/packing/lanes.h"

namespace batchscope::widgets {
namespace {

using packing::BatchView;

/// Bars from 0 up to each cell's least value, capped by a band that reaches its largest. The scale
/// is the whole batch's, so nothing jumps while panning.
class ExtentBars {
 public:
  ExtentBars(const LaneFrame& frame, double largest, bool withValues)
      : frame_(frame),
        largest_(largest > 0 ? largest : 1),
        footer_(withValues ? frame.painter.fontMetrics().height() + 1 : 0),
        gap_(frame.scale.pixelsPerElement() >= leastChipWidth ? 1 : 0) {}

  void add(const Cell& cell, double least, double most) {
    constexpr int leastBand = 2;
    const int top = yOf(most);
    const int bottom = yOf(least) + leastBand;
    bands_.add({cell.left, top, cell.width() - gap_, bottom - top});
    bars_.add({cell.left, bottom, cell.width() - gap_, frame_.rect.bottom() + 1 - bottom});
  }

  void paint(const QColor& colour) const {
    frame_.painter.fillRect(frame_.rect, theme().track);
    bars_.fill(frame_.painter, mixed(colour, theme().track, 0.22));
    bands_.fill(frame_.painter, colour);
  }

  /// Writes a single element's value under its bar.
  void paintValue(const Cell& cell, const QString& text) const {
    paintTextIfFits(frame_.painter, rectOf(cell, frame_.rect).adjusted(0, 0, -gap_, -1), text,
                    theme().text, Qt::AlignHCenter | Qt::AlignBottom);
  }

 private:
  int yOf(double value) const {
    return frame_.rect.bottom() - footer_ - 1 -
           qRound(std::clamp(value / largest_, 0.0, 1.0) * (frame_.rect.height() - footer_ - 3));
  }

  const LaneFrame& frame_;
  double largest_;
  int footer_;  ///< This is the room for values, below the line of 0.
  int gap_;
  RectRuns bars_;
  RectRuns bands_;
};

/// Values show for all cells or for none, so that short ones do not appear first.
bool hasRoomFor(const LaneFrame& frame, const QString& longest) {
  return frame.scale.pixelsPerElement() >=
         frame.painter.fontMetrics().horizontalAdvance(longest) + 3;
}

void paintPositions(const LaneFrame& frame, const BatchView& view, int64_t largest) {
  const bool withValues = hasRoomFor(frame, QString::number(largest));
  ExtentBars bars(frame, static_cast<double>(largest), withValues);
  for (const Cell& cell : frame.cells) {
    const IntegerExtent extent = view.positions.over(cell.range.begin, cell.range.end);
    bars.add(cell, static_cast<double>(extent.least), static_cast<double>(extent.most));
  }
  bars.paint(theme().accent);
  if (view.dumped) {
    paintOffenders(frame, view);
  }

  if (withValues) {
    for (const Cell& cell : frame.cells) {
      bars.paintValue(cell, QString::number(view.positions[cell.range.begin]));
    }
  }
}

void paintNonFinite(const LaneFrame& frame, const BatchView& view) {
  for (const Cell& cell : frame.cells) {
    if (view.marks.over(cell.range.begin, cell.range.end).of(packing::SlotMark::NonFinite) > 0) {
      const QRect rect = rectOf(cell, frame.rect);
      frame.painter.fillRect(rect, theme().nonFinite);
      paintTextIfFits(frame.painter, rect, "×", Qt::black);
    }
  }
}

void paintNorms(const LaneFrame& frame, const BatchView& view, float largest) {
  const bool withValues = hasRoomFor(frame, "0.000");
  ExtentBars bars(frame, largest, withValues);
  for (const Cell& cell : frame.cells) {
    if (const FloatExtent extent = view.norms.over(cell.range.begin, cell.range.end);
        !extent.empty()) {
      bars.add(cell, extent.least, extent.most);
    }
  }
  bars.paint(theme().mutedText);

  if (withValues) {
    for (const Cell& cell : frame.cells) {
      if (const float norm = view.norms[cell.range.begin]; isFinite(norm)) {
        bars.paintValue(cell, QString::number(norm, 'g', 3));
      }
    }
  }
  if (view.marks.overAll().of(packing::SlotMark::NonFinite) > 0) {
    paintNonFinite(frame, view);
  }
}

}  // namespace

Lane positionLane(const BatchView& view) {
  const int64_t largest = view.positions.overAll().most;
  return {
      .title = "position_ids",
      .caption = QObject::tr("%1 to %2")
                     .arg(shown(grouped(view.positions.overAll().least)), shown(grouped(largest))),
      .lines = 2,
      .growth = 0.3,
      .paint = [&view, largest](const LaneFrame& frame) { paintPositions(frame, view, largest); }};
}

Lane normLane(const BatchView& view) {
  const float largest = std::max(view.norms.overAll().most, 0.0F);
  return {.title = QObject::tr("embed norm"),
          .caption = QObject::tr("0 to %1").arg(largest, 0, 'g', 3),
          .lines = 2,
          .growth = 0.3,
          .paint = [&view, largest](const LaneFrame& frame) { paintNorms(frame, view, largest); }};
}

}  // namespace batchscope::widgets
