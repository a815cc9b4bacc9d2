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

  void add(std::span<const float> values) {
    for (const float value : values) {
      if (!std::isnan(value)) {
        merge({value, value, value, 1});
      }
    }
  }

  void merge(const ValueRange& other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    sum += other.sum;
    count += other.count;
  }
};

/// A measure of each dump, with the ranges of blocks of dumps, so that a frame need not read all.
class MeasureValues {
 public:
  explicit MeasureValues(std::span<const float> values)
      : values_(values), blocks_(values.size() / blockSize) {
    for (size_t block = 0; block < blocks_.size(); ++block) {
      blocks_[block].add(values.subspan(block * blockSize, blockSize));
    }
  }

  float operator[](int64_t dump) const { return values_[dump]; }

  ValueRange over(IndexRange dumps) const {
    ValueRange range;
    const int64_t innerBegin =
        std::min((dumps.begin + blockSize - 1) / blockSize * blockSize, dumps.end);
    const int64_t innerEnd = std::max(dumps.end / blockSize * blockSize, innerBegin);
    range.add(values_.subspan(dumps.begin, innerBegin - dumps.begin));
    range.add(values_.subspan(innerEnd, dumps.end - innerEnd));
    for (int64_t block = innerBegin / blockSize; block < innerEnd / blockSize; ++block) {
      range.merge(blocks_[block]);
    }
    return range;
  }

 private:
  static constexpr int64_t blockSize = 32;

  std::span<const float> values_;
  std::vector<ValueRange> blocks_;
};

/// Maps values to heights, from the least in sight at the bottom to the largest at the top.
struct ValueScale {
  ValueRange range;
  QRectF area;

  ValueScale(const MeasureValues& values, const QRect& lane, const AxisScale& scale)
      : range(values.over(scale.visible())), area(QRectF(lane).adjusted(0, 6, 0, -6)) {}

  double yOf(double value) const {
    const double span = range.most - range.least;
    return span > 0 || std::isnan(value)
               ? area.bottom() - area.height() * (value - range.least) / span
               : area.center().y();
  }
};

void paintStepMeans(const LaneFrame& frame, const Run& run, const MeasureValues& values,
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
    if (const ValueRange range = values.over(dumps); range.count > 0) {
      const QPointF point(
          (middleOfDump(frame.scale, dumps.begin) + middleOfDump(frame.scale, dumps.end - 1)) / 2,
          scale.yOf(range.sum / static_cast<double>(range.count)));
      frame.painter.drawLine(last.isNull() ? point : last, point);
      last = point;
    }
  }
}

/// Paints a dot for each dump while they are few enough, and else the range that each pixel covers.
void paintValues(const LaneFrame& frame, const Run& run, const MeasureValues& values,
                 const ValueScale& scale, const QColor& colour) {
  const double width = frame.scale.pixelsPerElement();
  if (width < 1) {
    RectRuns bars;
    for (const Cell& cell : frame.cells) {
      if (const ValueRange range = values.over(cell.range); range.count > 0) {
        const int top = qRound(scale.yOf(range.most)) - 1;
        bars.add({cell.left, top, cell.width(), qRound(scale.yOf(range.least)) - top + 1});
      }
    }
    frame.painter.setRenderHint(QPainter::Antialiasing, false);
    bars.fill(frame.painter, colour);
    frame.painter.setRenderHint(QPainter::Antialiasing);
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

void paintMeasure(const LaneFrame& frame, const Run& run, Measure measure,
                  const MeasureValues& values) {
  paintStepTrack(frame, run);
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

RunLane::Limits limitsOfMeasure(Measure measure, const ValueRange& range) {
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
  const auto values = std::make_shared<const MeasureValues>(run.valuesOf(measure));
  const auto paint = [&run, measure, values](const LaneFrame& frame) {
    paintMeasure(frame, run, measure, *values);
  };
  return {.lane = {.title = title, .lines = 1.75, .growth = 1, .paint = paint},
          .placing =
              [values](const QRect& lane, const AxisScale& axis) {
                return [values, scale = ValueScale(*values, lane, axis)](int64_t dump) {
                  return scale.yOf((*values)[dump]);
                };
              },
          .limits =
              [measure, values](const AxisScale& axis) {
                return limitsOfMeasure(measure, values->over(axis.visible()));
              }};
}

}  // namespace batchscope::widgets
