#include <algorithm>

#include <QPainterPath>

#include "widgets/common/painting.h"
#include "widgets/common/theme.h"
#include "widgets/run/lane_parts.h"
#include "widgets/run/run_lanes.h"

namespace batchscope::widgets {
namespace {

using audit::Run;

QString stepsText(const Run& run, IndexRange dumps) {
  const auto stepOf = [&run](int64_t dump) { return run.files[dump].place.step.value_or(0); };
  return stepOf(dumps.begin) == stepOf(dumps.end - 1)
             ? QString::number(stepOf(dumps.begin))
             : QString("%1–%2").arg(stepOf(dumps.begin)).arg(stepOf(dumps.end - 1));
}

/// Draws an arrow from the repeat back to what it repeats, unless the two touch.
void paintLink(QPainter& painter, const QRect& original, const QRect& repeat, const QRect& lane) {
  constexpr double head = 4;
  const double y = QRectF(repeat).center().y();
  const double tip = original.right() + 2;
  if (repeat.left() - tip < 3 * head) {
    return;
  }
  painter.setPen(QPen(theme().mutedText, 1));
  painter.drawLine(QPointF(std::max<double>(tip, lane.left()), y),
                   QPointF(std::min(repeat.left() - 1, lane.right()), y));
  QPainterPath arrow({tip, y});
  arrow.lineTo(tip + 2 * head, y - head);
  arrow.lineTo(tip + 2 * head, y + head);
  painter.fillPath(arrow, theme().mutedText);
}

void paintRepeats(const LaneFrame& frame, const Run& run) {
  paintStepTrack(frame, run);
  QPainter& painter = frame.painter;
  painter.save();
  painter.setClipRect(frame.rect);
  painter.setRenderHint(QPainter::Antialiasing);
  const QRect strip = frame.rect.adjusted(0, 3, 0, -3);
  const QColor pale = mixed(theme().warning, theme().track, 0.25);
  int paintedTo = INT_MIN;
  for (const auto& [dumps, originals] : run.repeats) {
    const QRect repeat = rectOf(dumps, frame.scale, strip, 3);
    const QRect original = rectOf(originals, frame.scale, strip, 3);
    // Repeats that fall on the same pixels are painted once.
    if (std::exchange(paintedTo, repeat.right()) == repeat.right()) {
      continue;
    }
    paintLink(painter, original, repeat, frame.rect);
    painter.fillRect(original & strip, pale);
    paintOutline(painter, original, outlineOf(theme().warning), 1, Qt::DashLine);
    paintTextIfFits(painter, original & strip, stepsText(run, originals), theme().text);
    painter.fillRect(repeat & strip, theme().warning);
    paintOutline(painter, repeat, outlineOf(theme().warning), 1);
    paintTextIfFits(painter, repeat & strip, QObject::tr("%1 again").arg(stepsText(run, originals)),
                    inkOn(theme().warning));
  }
  painter.restore();
}

}  // namespace

RunLane repeatsLane(const Run& run) {
  return {.lane = {.title = QObject::tr("repeats"),
                   .lines = 1.4,
                   .paint = [&run](const LaneFrame& frame) { paintRepeats(frame, run); }},
          .leadsToOriginals = true};
}

}  // namespace batchscope::widgets
