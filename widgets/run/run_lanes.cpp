#include "widgets/run/run_lanes.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "engine/core/text.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using audit::Measure;
using audit::Run;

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
    // A step that fills most of the view may begin far to its left, so its label stays at the edge.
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

}  // namespace

std::vector<RunLane> lanesOfRun(const RunState& state) {
  const Run& run = *state.run();
  std::vector<RunLane> lanes{
      {{.title = run.hasSteps ? QObject::tr("step") : QObject::tr("file"),
        .paint = [&run](const LaneFrame& frame) { paintStepRuler(frame, run); }}},
      findingsLane(state)};
  if (!run.repeats.empty()) {
    lanes.push_back(repeatsLane(run));
  }
  for (const auto& [measure, title] : {std::pair{Measure::Tokens, QObject::tr("tokens")},
                                       {Measure::TrainedShare, QObject::tr("trained")},
                                       {Measure::PaddingShare, QObject::tr("padding")},
                                       {Measure::Longest, QObject::tr("longest")}}) {
    if (std::ranges::any_of(run.valuesOf(measure),
                            [](float value) { return !std::isnan(value); })) {
      lanes.push_back(measureLane(run, measure, title));
    }
  }
  return lanes;
}

}  // namespace batchscope::widgets
