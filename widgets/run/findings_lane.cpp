#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "widgets/common/painting.h"
#include "widgets/common/theme.h"
#include "widgets/run/lane_parts.h"
#include "widgets/run/run_lanes.h"

namespace batchscope::widgets {
namespace {

using audit::Run;
using audit::Verdict;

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
void paintVerdicts(const LaneFrame& frame, const Run& run, const Dumps& dumps, double opacity) {
  const bool marksClean = frame.scale.pixelsPerElement() >= leastChipWidth;
  constexpr int grain = 3;
  const RankRows rows(run, frame.rect);
  const int columns = frame.rect.width() / grain + 1;
  std::vector<std::optional<Verdict>> taken(static_cast<size_t>(columns) *
                                            (frame.rect.height() / grain + 1));
  std::array<std::vector<QPointF>, 5> marks;
  for (const int64_t dump : dumps) {
    const Verdict verdict = run.verdicts[dump];
    if (verdict == Verdict::Clean && !marksClean) {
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
    // Verdicts differ in size too, so that colour is not the only cue.
    const double share = std::array{0.35, 0.45, 0.65, 1.0, 1.0}.at(level);
    const QSizeF size(std::max(frame.scale.pixelsPerElement() - 2, 3 + 3 * share),
                      std::max(rows.height() * share, 3 + 4 * share));
    const QColor colour = mixed(colourOfVerdict(verdict), theme().track, opacity);
    const QColor outline = mixed(outlineOf(colourOfVerdict(verdict)), theme().track, opacity);
    const int edge = verdict == Verdict::Warning ? 1 : 0;
    for (const QPointF& middle : marks.at(level)) {
      const QRect mark =
          QRectF(middle - QPointF(size.width(), size.height()) / 2, size).toRect() & frame.rect;
      frame.painter.fillRect(mark, outline);
      frame.painter.fillRect(mark.adjusted(edge, edge, -edge, -edge), colour);
    }
  }
}

void paintRunFindings(const LaneFrame& frame, const RunState& state) {
  const Run& run = *state.run();
  paintStepTrack(frame, run);
  const IndexRange visible = frame.scale.visible();
  if (state.filter() != audit::RunFilter()) {
    paintVerdicts(frame, run, std::views::iota(visible.begin, visible.end), 0.25);
  }
  const std::vector<int64_t>& listed = state.listed();
  paintVerdicts(frame, run,
                std::span(std::ranges::lower_bound(listed, visible.begin),
                          std::ranges::lower_bound(listed, visible.end)),
                1);
}

RunLane::Limits limitsOfRanks(const Run& run) {
  const auto [first, last] = run.ranks.value_or(std::pair(0, 0));
  if (first == last) {
    return {};
  }
  return {QObject::tr("rank %1").arg(first), QObject::tr("rank %1").arg(last),
          QObject::tr("ranks %1–%2").arg(first).arg(last)};
}

}  // namespace

RunLane findingsLane(const RunState& state) {
  const Run& run = *state.run();
  return {.lane = {.title = QObject::tr("findings"),
                   .lines = 1.75,
                   .growth = run.ranks ? 1.0 : 0.0,
                   .paint = [&state](const LaneFrame& frame) { paintRunFindings(frame, state); }},
          .placing =
              [&run](const QRect& lane, const AxisScale& /*axis*/) {
                return [rows = RankRows(run, lane)](int64_t dump) { return rows.yOf(dump); };
              },
          .limits = [&run](const AxisScale& /*axis*/) { return limitsOfRanks(run); },
          .showsFindings = true};
}

void paintRunOverview(const LaneFrame& frame, const Run& run) {
  frame.painter.fillRect(frame.rect, theme().track);
  std::array<RectRuns, 5> marks;
  RectRuns outlines;
  for (const Cell& cell : frame.cells) {
    const Verdict worst =
        std::ranges::max(std::span(run.verdicts).subspan(cell.range.begin, cell.range.size()));
    const QRect mark = rectOf(cell, frame.rect).adjusted(0, 0, cell.width() < 2 ? 1 : 0, 0);
    marks.at(static_cast<size_t>(worst)).add(mark);
    if (worst == Verdict::Warning) {
      outlines.add(mark.adjusted(-1, 0, 1, 0));
    }
  }
  outlines.fill(frame.painter, outlineOf(theme().warning));
  for (const Verdict verdict : {Verdict::Warning, Verdict::Unreadable, Verdict::Error}) {
    marks.at(static_cast<size_t>(verdict)).fill(frame.painter, colourOfVerdict(verdict));
  }
}

std::vector<LegendEntry> legendOfRun(const Run& run) {
  std::vector<LegendEntry> legend;
  for (const auto& [verdict, name] : {std::pair{Verdict::Error, QObject::tr("error")},
                                      {Verdict::Warning, QObject::tr("warning")},
                                      {Verdict::Note, QObject::tr("note")},
                                      {Verdict::Unreadable, QObject::tr("unreadable")}}) {
    if (run.countOf(verdict) > 0) {
      legend.push_back({name, colourOfVerdict(verdict)});
    }
  }
  return legend;
}

}  // namespace batchscope::widgets
