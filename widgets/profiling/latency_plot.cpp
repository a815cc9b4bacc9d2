#include "widgets/profiling/latency_plot.h"

#include <algorithm>
#include <cmath>

#include <QEvent>

#include "widgets/common/move.h"
#include "widgets/common/plain_text.h"
#include "widgets/profiling/latency_series.h"
#include "widgets/profiling/set_styles.h"

namespace batchscope::widgets {
namespace {

using profiling::numberText;
using profiling::timeText;

/// Returns the stretch of times that the series take up within these sizes.
Stretch timesInSight(const std::vector<Plot::Series>& all, const Stretch& sizes,
                     bool isLogarithmic) {
  Stretch times{HUGE_VAL, 0, isLogarithmic};
  for (const Plot::Series& series : all) {
    for (size_t place = 0; place < series.xs.size(); ++place) {
      if (sizes.holds(series.xs[place]) && series.ys[place] > 0) {
        times.from = std::min(times.from, series.ys[place]);
        times.to = std::max(times.to, series.ys[place]);
      }
    }
  }
  return times.from <= times.to ? times.widened(0.08) : Stretch();
}

QString bracketText(const profiling::PointSet& set, const profiling::Estimate& estimate) {
  const profiling::Sample& left = set.points[estimate.left];
  const profiling::Sample& right = set.points[estimate.right];
  return estimate.isMeasured() ? QObject::tr("MEASURED, row %1").arg(left.row)
                               : QObject::tr("INTERPOLATED between %1 and %2 (rows %3 and %4)")
                                     .arg(shown(numberText(left.x)), shown(numberText(right.x)))
                                     .arg(left.row)
                                     .arg(right.row);
}

}  // namespace

LatencyPlot::LatencyPlot(ProfilingState& state, QWidget* parent) : Plot(parent), state_(state) {
  setAccessibleName(tr("Latency curves"));
  setProperty(takesMovesProperty, true);
  setFocusPolicy(Qt::StrongFocus);
  canvas().setFocusProxy(this);
  setMinimumHeight(7 * fontMetrics().height());
  shareSizeAxis(*this, state);
  setSnappingReadout([this](QPoint point) { return readoutAt(point); });

  connect(&state, &ProfilingState::plotChanged, this, &LatencyPlot::showState);

  connect(this, &Plot::clicked, this, [this](double /*x*/, QPoint point) {
    const std::optional<Hit> hit = rowNear(point);
    if (hit && hit->drawn->kind != DrawnSet::Kind::Counterpart) {
      state_.selectRow(state_.place().table, hit->sample.row);
    }
  });
}

void LatencyPlot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    showState();
  }
  Plot::changeEvent(event);
}

/// A band shows its caption only if that fits, so a new width needs the bands set again.
void LatencyPlot::resizeEvent(QResizeEvent* /*event*/) {
  setBands(bands_);
}

void LatencyPlot::showState() {
  const Stretch sizes = state_.stretch();
  series_ = latencySeries(state_);
  bands_ = latencyBands(state_);
  QString label = state_.hasTable() ? shown(state_.table().xName) : QString();
  if (sizes.isLogarithmic && std::ranges::any_of(state_.drawn(), [](const DrawnSet& each) {
        return each.set->points.front().x == 0;
      })) {
    label = tr("%1 (a logarithmic axis has no place for the point at 0)").arg(label);
  }
  const Stretch heights = timesInSight(series_, sizes, state_.axes().isLogarithmic(Qt::Vertical));
  const profiling::Throughput* throughput = state_.throughput();
  setContent(
      sizeAxis(sizes, label),
      throughput != nullptr ? rateAxis(heights, shown(throughput->unit())) : timeAxis(heights),
      series_);
  setBands(bands_);
  const profiling::Answer* answer = state_.shownLookUp();
  setMarker(answer != nullptr && answer->set ? std::optional(answer->x) : std::nullopt);
}

std::optional<LatencyPlot::Hit> LatencyPlot::rowNear(QPoint point) const {
  const Stretch sizes = state_.stretch();
  double nearest = 0.6 * fontMetrics().height();
  std::optional<Hit> hit;
  for (const DrawnSet& drawn : state_.drawn()) {
    const auto consider = [&](const profiling::Sample& sample) {
      const double height = state_.heightOf(drawn.curve, sample.x, sample.y);
      const double distance =
          sizes.holds(sample.x) ? QLineF(pointOf(sample.x, height), point).length() : HUGE_VAL;
      if (distance < nearest) {
        nearest = distance;
        hit = {&drawn, sample};
      }
    };
    std::ranges::for_each(drawn.set->points, consider);
    std::ranges::for_each(drawn.set->duplicates, consider, &profiling::Duplicate::sample);
  }
  return hit;
}

QString LatencyPlot::headOf(const DrawnSet& drawn, double x) const {
  return (state_.drawn().size() > 1 ? nameOfSet(state_, drawn) + "\n" : "") +
         shown(state_.table().xName + " = " + numberText(x));
}

QString LatencyPlot::valueText(const DrawnSet& drawn, double x, double microseconds) const {
  const profiling::Throughput* throughput = state_.throughput();
  const QString time = shown(timeText(microseconds));
  return throughput == nullptr
             ? time
             : tr("%1 in %2")
                   .arg(rateText(state_.heightOf(drawn.curve, x, microseconds), throughput->unit()),
                        time);
}

Plot::Readout LatencyPlot::readoutOfRow(const Hit& hit) const {
  const auto& [x, y, row] = hit.sample;
  QString origin = tr("MEASURED, row %1").arg(row);
  if (hit.drawn->kind != DrawnSet::Kind::Counterpart) {
    const profiling::RowPlace& stored = state_.tableSurvey().rows[row];
    if (state_.isDatabase() && stored.isOnCurve() && stored.sample.y != y) {
      origin = tr("scaled from %1 in row %2").arg(shown(timeText(stored.sample.y))).arg(row);
    } else if (const std::string remark = state_.tableSurvey().remarkOn(row).text;
               !remark.empty()) {
      origin += ": " + shown(remark);
    }
  }
  return {QStringList{headOf(*hit.drawn, x), valueText(*hit.drawn, x, y), origin}.join('\n'), x,
          state_.heightOf(hit.drawn->curve, x, y)};
}

Plot::Readout LatencyPlot::readoutAt(QPoint point) const {
  if (state_.drawn().empty()) {
    return {};
  }
  if (const std::optional<Hit> hit = rowNear(point)) {
    return readoutOfRow(*hit);
  }

  const double x = xAt(point);
  Readout readout{tr("Outside the measurements.\nNothing is extrapolated."), x};
  int nearest = INT_MAX;
  const std::vector<profiling::Method>& methods = state_.traces().request.methods;
  for (const DrawnSet& drawn : state_.drawn()) {
    const profiling::Trace* trace = traceOf(state_, drawn);
    if (x < drawn.set->points.front().x || x > drawn.set->points.back().x) {
      continue;
    }
    if (trace == nullptr || methods.empty()) {
      return {};
    }
    const int64_t sample = trace->sampleNear(x);
    const profiling::Estimate& first = trace->estimateOf(0, sample);
    const double height = state_.heightOf(drawn.curve, trace->xs[sample], first.y);
    if (const int distance = std::abs(pointOf(x, height).y() - point.y()); distance < nearest) {
      nearest = distance;
      QStringList lines{headOf(drawn, trace->xs[sample])};
      for (int64_t method = 0; method < std::ssize(methods); ++method) {
        lines << tr("%1 by %2")
                     .arg(valueText(drawn, trace->xs[sample], trace->estimateOf(method, sample).y),
                          methodText(methods[method], trace->used[method]));
      }
      readout = {(lines << bracketText(*drawn.set, first)).join('\n'), trace->xs[sample], height};
    }
  }
  return readout;
}

}  // namespace batchscope::widgets
