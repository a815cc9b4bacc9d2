#include "widgets/run/run_lanes.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

#include "engine/core/text.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/run/run_details.h"

namespace batchscope::widgets {
namespace {

using audit::Measure;
using audit::Run;
using audit::Verdict;

QColor colourOfVerdict(Verdict verdict) {
  const std::array colours{theme().border, theme().fillOf(Severity::Info), theme().warning,
                           theme().text, theme().error};
  return colours.at(static_cast<size_t>(verdict));
}

double middleOfDump(const AxisScale& scale, int64_t dump) {
  return scale.left +
         (static_cast<double>(dump) + 0.5 - scale.window.first) * scale.pixelsPerElement();
}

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

void paintStepRuler(const LaneFrame& frame, const Run& run) {
  if (!run.hasSteps) {
    paintRuler(frame.painter, frame.scale, frame.rect);
    return;
  }
  const IndexRange visible = frame.scale.visible();
  const auto stepOf = [](const audit::RunFile& file) {
    return file.place.step.value_or(INT64_MAX);
  };
  const auto stepAt = [&](int64_t dump) { return stepOf(run.files[dump]); };
  const auto firstFrom = [&, dumps = std::span(run.files).first(visible.end)](int64_t step) {
    return std::ranges::lower_bound(dumps, step, {}, stepOf) - dumps.begin();
  };
  const int64_t end = firstFrom(INT64_MAX);
  if (end <= visible.begin) {
    return;
  }
  const QFontMetrics metrics = frame.painter.fontMetrics();
  const int room =
      metrics.horizontalAdvance(shown(grouped(stepAt(end - 1)))) + 2 * metrics.height();
  const auto stepsInSight = static_cast<double>(stepAt(end - 1) - stepAt(visible.begin));
  const auto every = static_cast<int64_t>(std::clamp(
      roundStep(std::max(1.0, 1.2 * stepsInSight * room / frame.scale.width)), 1.0, 1e18));

  int free = frame.rect.left();
  for (int64_t round = stepAt(visible.begin) / every; round <= stepAt(end - 1) / every; ++round) {
    const int64_t dump = firstFrom(round * every);
    // A step that fills the view has begun long before it.
    const int x = run.stepAround(dump).size() > visible.size() / 2
                      ? std::max(frame.scale.xOf(dump), frame.rect.left())
                      : frame.scale.xOf(dump);
    if (x >= free) {
      frame.painter.fillRect(x, frame.rect.top() + 3, 1, frame.rect.height() - 3, theme().border);
      paintTextIfFits(
          frame.painter, QRect(QPoint(x + 4, frame.rect.top()), frame.rect.bottomRight()),
          shown(grouped(stepAt(dump))), theme().mutedText, Qt::AlignLeft | Qt::AlignVCenter);
      free = x + room - metrics.height();
    }
  }
}

/// The lane's ground, with a line between steps that are wide enough to tell apart.
void paintStepTrack(const LaneFrame& frame, const Run& run) {
  constexpr int leastStepWidth = 24;
  frame.painter.fillRect(frame.rect, theme().track);
  for (const SegmentCell& cell : frame.scale.segmentCells(run.stepOffsets, leastStepWidth)) {
    if (cell.segments.size() == 1 && cell.left >= frame.rect.left()) {
      frame.painter.fillRect(cell.left, frame.rect.top(), 1, frame.rect.height(), theme().canvas);
    }
  }
}

void paintLimits(const LaneFrame& frame, const QString& top, const QString& bottom) {
  const QRect gutter(0, frame.rect.top(), frame.rect.left() - 5, frame.rect.height());
  frame.painter.save();
  frame.painter.setFont(scaledFont(frame.painter.font(), 0.88));
  if (frame.rect.height() >= 3 * frame.painter.fontMetrics().height()) {
    paintTextIfFits(frame.painter, gutter, top, theme().mutedText, Qt::AlignRight | Qt::AlignTop);
    paintTextIfFits(frame.painter, gutter, bottom, theme().mutedText,
                    Qt::AlignRight | Qt::AlignBottom);
  }
  frame.painter.restore();
}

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
  frame.painter.setPen(Qt::NoPen);
  const IndexRange visible = frame.scale.visible();
  for (int64_t dump = visible.begin; dump < visible.end; ++dump) {
    const bool isFaulty = run.verdicts[dump] >= Verdict::Warning;
    const double radius = std::clamp(width / 3, 1.5, 3.0) + (isFaulty ? 1 : 0);
    if (!std::isnan(values[dump])) {
      frame.painter.setBrush(isFaulty ? colourOfVerdict(run.verdicts[dump]) : colour);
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
  const bool isShare = measure == Measure::TrainedShare || measure == Measure::PaddingShare;
  const auto textOf = [isShare](float value) {
    return shown(isShare ? shareText(value) : grouped(std::llround(std::min(value, 1e18F))));
  };
  paintLimits(frame, textOf(scale.range.most), textOf(scale.range.least));

  const std::array colours{theme().textToken, theme().trained, theme().padding, theme().spliced};
  const QColor colour = colours.at(static_cast<size_t>(measure));
  frame.painter.save();
  frame.painter.setClipRect(frame.rect);
  frame.painter.setRenderHint(QPainter::Antialiasing);
  paintValues(frame, run, values, scale, mixed(colour, theme().track, 0.6));
  paintStepMeans(frame, run, values, scale, mixed(colour, theme().text, 0.7));
  frame.painter.restore();
}

/// Rank 0 is at the top. Without ranks there is one row.
class RankRows {
 public:
  RankRows(const Run& run, const QRect& lane)
      : run_(run),
        area_(QRectF(lane).adjusted(0, 3, 0, -3)),
        ranks_(run.ranks.value_or(std::pair(0, 0))) {}

  double height() const {
    return area_.height() / (static_cast<double>(ranks_.second - ranks_.first) + 1);
  }

  double yOf(int64_t dump) const {
    return area_.top() +
           height() * (static_cast<double>(run_.files[dump].place.rank.value_or(ranks_.first) -
                                           ranks_.first) +
                       0.5);
  }

 private:
  const Run& run_;
  QRectF area_;
  std::pair<int64_t, int64_t> ranks_;
};

/// Marks that fall on one another are painted once, so that a run with a fault in every file costs
/// by the pixel.
template <class Dumps>
void paintVerdicts(const LaneFrame& frame, const Run& run, const Dumps& dumps,
                   const std::function<bool(Verdict)>& isWanted, double opacity) {
  constexpr int grain = 3;
  const RankRows rows(run, frame.rect);
  const int columns = frame.rect.width() / grain + 1;
  std::vector<std::optional<Verdict>> taken(static_cast<size_t>(columns) *
                                            (frame.rect.height() / grain + 1));
  std::array<std::vector<QPointF>, 5> marks;
  for (const int64_t dump : dumps) {
    const Verdict verdict = run.verdicts[dump];
    if (!isWanted(verdict)) {
      continue;
    }
    const QPointF middle(middleOfDump(frame.scale, dump), rows.yOf(dump));
    const int column =
        std::clamp(static_cast<int>(middle.x()) - frame.rect.left(), 0, frame.rect.width()) / grain;
    std::optional<Verdict>& spot =
        taken[(static_cast<int>(middle.y()) - frame.rect.top()) / grain * columns + column];
    if (spot < verdict) {
      spot = verdict;
      marks.at(static_cast<size_t>(verdict)).push_back(middle);
    }
  }
  for (size_t level = 0; level < marks.size(); ++level) {
    const auto verdict = static_cast<Verdict>(level);
    // Size tells them apart too, and not colour alone.
    const double share = std::array{0.35, 0.45, 0.65, 1.0, 1.0}.at(level);
    const QSizeF size(std::max(frame.scale.pixelsPerElement() - 2, 3 + 3 * share),
                      std::max(rows.height() * share, 3 + 4 * share));
    const QColor colour = mixed(colourOfVerdict(verdict), theme().track, opacity);
    for (const QPointF& middle : marks.at(level)) {
      frame.painter.fillRect(
          QRectF(middle - QPointF(size.width(), size.height()) / 2, size).toRect() & frame.rect,
          colour);
    }
  }
}

void paintRunFindings(const LaneFrame& frame, const RunState& state) {
  const Run& run = *state.run();
  paintStepTrack(frame, run);
  if (run.ranks && run.ranks->first != run.ranks->second) {
    paintLimits(frame, QObject::tr("rank %1").arg(run.ranks->first),
                QObject::tr("rank %1").arg(run.ranks->second));
  }
  const IndexRange visible = frame.scale.visible();
  const auto isMarked = [roomy = frame.scale.pixelsPerElement() >= leastChipWidth](
                            Verdict verdict) { return roomy || verdict != Verdict::Clean; };
  if (state.filter() != audit::RunFilter()) {
    paintVerdicts(frame, run, std::views::iota(visible.begin, visible.end), isMarked, 0.25);
  }
  const std::vector<int64_t>& listed = state.listed();
  paintVerdicts(frame, run,
                std::span(std::ranges::lower_bound(listed, visible.begin),
                          std::ranges::lower_bound(listed, visible.end)),
                isMarked, 1);
}

RunLane laneOfMeasure(const Run& run, Measure measure, const QString& title) {
  return {{.title = title,
           .lines = 1.6,
           .growth = 1,
           .paint = [&run, measure](const LaneFrame& frame) { paintMeasure(frame, run, measure); }},
          [&run, measure](const QRect& lane, const AxisScale& axis) {
            const std::span<const float> values = run.valuesOf(measure);
            return [values, scale = ValueScale(values, lane, axis)](int64_t dump) {
              return scale.yOf(values[dump]);
            };
          }};
}

}  // namespace

std::vector<RunLane> lanesOfRun(const RunState& state) {
  const Run& run = *state.run();
  std::vector<RunLane> lanes{
      {{.title = run.hasSteps ? QObject::tr("step") : QObject::tr("file"),
        .paint = [&run](const LaneFrame& frame) { paintStepRuler(frame, run); }}},
      {{.title = QObject::tr("findings"),
        .lines = 1.6,
        .growth = run.ranks ? 1.0 : 0.0,
        .paint = [&state](const LaneFrame& frame) { paintRunFindings(frame, state); }},
       [&run](const QRect& lane, const AxisScale& /*axis*/) {
         return [rows = RankRows(run, lane)](int64_t dump) { return rows.yOf(dump); };
       },
       true}};
  for (const auto& [measure, title] : {std::pair{Measure::Tokens, QObject::tr("tokens")},
                                       {Measure::TrainedShare, QObject::tr("trained")},
                                       {Measure::PaddingShare, QObject::tr("padding")},
                                       {Measure::Longest, QObject::tr("longest")}}) {
    if (std::ranges::any_of(run.valuesOf(measure),
                            [](float value) { return !std::isnan(value); })) {
      lanes.push_back(laneOfMeasure(run, measure, title));
    }
  }
  return lanes;
}

void paintRunOverview(const LaneFrame& frame, const Run& run) {
  frame.painter.fillRect(frame.rect, theme().track);
  std::array<RectRuns, 5> marks;
  for (const Cell& cell : frame.cells) {
    const Verdict worst =
        std::ranges::max(std::span(run.verdicts).subspan(cell.range.begin, cell.range.size()));
    marks.at(static_cast<size_t>(worst))
        .add(rectOf(cell, frame.rect).adjusted(0, 0, cell.width() < 2 ? 1 : 0, 0));
  }
  for (const Verdict verdict : {Verdict::Warning, Verdict::Unreadable, Verdict::Error}) {
    marks.at(static_cast<size_t>(verdict)).fill(frame.painter, colourOfVerdict(verdict));
  }
}

std::vector<LegendEntry> legendOfRun(const Run& run) {
  const audit::Summary& summary = run.summary;
  std::vector<LegendEntry> legend;
  for (const auto& [count, verdict, name] :
       {std::tuple{summary.filesWith(Severity::Error), Verdict::Error, QObject::tr("error")},
        {summary.filesWith(Severity::Warning), Verdict::Warning, QObject::tr("warning")},
        {summary.filesWith(Severity::Info), Verdict::Note, QObject::tr("note")},
        {summary.unreadable().files, Verdict::Unreadable, QObject::tr("unreadable")}}) {
    if (count > 0) {
      legend.push_back({name, colourOfVerdict(verdict)});
    }
  }
  return legend;
}

}  // namespace batchscope::widgets
