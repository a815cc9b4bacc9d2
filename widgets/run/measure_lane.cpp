#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "engine/core/text.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/run/lane_parts.h"
#include "widgets/run/run_details.h"
#include "widgets/run/run_lanes.h"

namespace batchscope::widgets {
namespace {

using audit::Measure;
using audit::Run;
using audit::Verdict;

struct ValueRange {
  float least = HUGE_VALF;
  float most = -HUGE_VALF;
  double sum = 0;
  int64_t count = 0;

  ValueRange(std::span<const float> values, IndexRange range) {
    for (const float value : values.subspan(range.begin, range.size())) {
      if (!std::isnan(value)) {
        least = std::min(least, value);
        most = std::max(most, value);
        sum += value;
        ++count;
      }
    }
  }
};

/// From the least value in sight at the bottom to the largest at the top.
struct ValueScale {
  ValueRange range;
  QRectF area;

  ValueScale(std::span<const float> values, const QRect& lane, const AxisScale& scale)
      : range(values, scale.visible()), area(QRectF(lane).adjusted(0, 6, 0, -6)) {}

  double yOf(double value) const {
    const double span = range.most - range.least;
    return span > 0 || std::isnan(value)
               ? area.bottom() - area.height() * (value - range.least) / span
               : area.center().y();
  }
};

void paintStepMeans(const LaneFrame& frame, const Run& run, std::span<const float> values,
                    const ValueScale& scale, const QColor& colour) {
  constexpr double leastWidth = 3;
  const IndexRange visible = frame.scale.visible();
  const auto leastDumps =
      static_cast<int64_t>(std::ceil(leastWidth / frame.scale.pixelsPerElement()));
  QPointF last;
  frame.painter.setPen(QPen(colour, 1.5));
  for (IndexRange dumps{0, visible.begin}; dumps.end < visible.end;) {
    // Narrow steps share a point.
    const IndexRange lastStep = run.stepAround(std::min(dumps.end + leastDumps, visible.end) - 1);
    dumps = {dumps.end, std::min(lastStep.end, visible.end)};
    if (const ValueRange range(values, dumps); range.count > 0) {
      const QPointF point(
          (middleOfDump(frame.scale, dumps.begin) + middleOfDump(frame.scale, dumps.end - 1)) / 2,
          scale.yOf(range.sum / static_cast<double>(range.count)));
      frame.painter.drawLine(last.isNull() ? point : last, point);
      last = point;
    }
  }
}

/// A dot for each dump while they are few enough, and else the range that each pixel covers.
void paintValues(const LaneFrame& frame, const Run& run, std::span<const float> values,
                 const ValueScale& scale, const QColor& colour) {
  const double width = frame.scale.pixelsPerElement();
  if (width < 1) {
    for (const Cell& cell : frame.cells) {
      if (const ValueRange range(values, cell.range); range.count > 0) {
        const int top = qRound(scale.yOf(range.most)) - 1;
        frame.painter.fillRect(cell.left, top, cell.width(),
                               qRound(scale.yOf(range.least)) - top + 1, colour);
      }
    }
    return;
  }
  const IndexRange visible = frame.scale.visible();
  for (int64_t dump = visible.begin; dump < visible.end; ++dump) {
    const bool isFaulty = run.verdicts[dump] >= Verdict::Warning;
    const double radius = std::clamp(width / 3, 1.5, 3.0) + (isFaulty ? 1 : 0);
    if (!std::isnan(values[dump])) {
      const QColor fill = isFaulty ? colourOfVerdict(run.verdicts[dump]) : colour;
      frame.painter.setPen(isFaulty ? QPen(outlineOf(fill)) : QPen(Qt::NoPen));
      frame.painter.setBrush(fill);
      frame.painter.drawEllipse(QPointF(middleOfDump(frame.scale, dump), scale.yOf(values[dump])),
                                radius, radius);
    }
  }
}

void paintMeasure(const LaneFrame& frame, const Run& run, Measure measure) {
  paintStepTrack(frame, run);
  const std::span<const float> values = run.valuesOf(measure);
  const ValueScale scale(values, frame.rect, frame.scale);
  if (scale.range.count == 0) {
    return;
  }
  const std::array colours{theme().textToken, theme().trained, theme().padding, theme().spliced};
  const QColor colour = colours.at(static_cast<size_t>(measure));
  frame.painter.save();
  frame.painter.setClipRect(frame.rect);
  frame.painter.setRenderHint(QPainter::Antialiasing);
  paintValues(frame, run, values, scale, mixed(colour, theme().track, 0.6));
  paintStepMeans(frame, run, values, scale, mixed(colour, theme().text, 0.7));
  frame.painter.restore();
}

RunLane::Limits limitsOfMeasure(const Run& run, Measure measure, const AxisScale& axis) {
  const ValueRange range(run.valuesOf(measure), axis.visible());
  if (range.count == 0) {
    return {};
  }
  const bool isShare = measure == Measure::TrainedShare || measure == Measure::PaddingShare;
  const auto textOf = [isShare](float value) {
    return shown(isShare ? shareText(value) : grouped(std::llround(std::min(value, 1e18F))));
  };
  const QString least = textOf(range.least);
  const QString most = textOf(range.most);
  return {most, least, least == most ? most : least + "–" + most};
}

}  // namespace

RunLane measureLane(const Run& run, Measure measure, const QString& title) {
  return {.lane = {.title = title,
                   .lines = 1.75,
                   .growth = 1,
                   .paint = [&run, measure](
                                const LaneFrame& frame) { paintMeasure(frame, run, measure); }},
          .placing =
              [&run, measure](const QRect& lane, const AxisScale& axis) {
                const std::span<const float> values = run.valuesOf(measure);
                return [values, scale = ValueScale(values, lane, axis)](int64_t dump) {
                  return scale.yOf(values[dump]);
                };
              },
          .limits = [&run, measure](
                        const AxisScale& axis) { return limitsOfMeasure(run, measure, axis); }};
}

}  // namespace batchscope::widgets
