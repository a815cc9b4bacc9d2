#include "widgets/profiling/slice_plot.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using profiling::ShapeEstimate;
using profiling::Slice;

/// Returns a line through one of the estimates' fields, with gaps where that is 0.
Plot::Series lineAlong(const Slice& slice, double ShapeEstimate::* field, const QString& name) {
  Plot::Series line{.name = name, .xs = slice.xs, .colour = theme().accent, .width = 1.6};
  for (const ShapeEstimate& estimate : slice.estimates) {
    line.ys.push_back(estimate.*field > 0 ? estimate.*field : NAN);
  }
  return line;
}

Plot::Series measuredOnSlice(const Slice& slice) {
  Plot::Series marks{.name = QObject::tr("measured"),
                     .colour = theme().text,
                     .shape = Plot::Shape::MarksOnly,
                     .mark = Plot::Mark::Disc};
  for (size_t place = 0; place < slice.xs.size(); ++place) {
    if (const ShapeEstimate& estimate = slice.estimates[static_cast<int64_t>(place)];
        estimate.isMeasured()) {
      marks.xs.push_back(slice.xs[place]);
      marks.ys.push_back(estimate.time);
    }
  }
  marks.markSize = marks.xs.size() > 100 ? 2 : 4.5;
  return marks;
}

/// A row that differs on another axis lies beside the line. The heavier it is, the larger its ring.
void addSourceRings(const profiling::ShapeAnswer& answer, size_t axis,
                    std::vector<Plot::Series>& series) {
  for (const auto& [place, weight] : answer.sources) {
    const profiling::Surface::MeasuredPoint& point = answer.surface->points()[place];
    series.push_back({.name = QObject::tr("row %1").arg(point.sample.row),
                      .xs = {point.shape.sizes.at(axis)},
                      .ys = {point.sample.y},
                      .colour = SlicePlot::sourceColour(),
                      .shape = Plot::Shape::MarksOnly,
                      .mark = Plot::Mark::Ring,
                      .markSize = 5 + 11 * std::sqrt(weight)});
  }
}

/// Returns the stretches between answers, and beyond them, in which there is none.
std::vector<Plot::Band> refusedStretchesOf(const Slice& slice) {
  std::vector<Plot::Band> bands;
  double lastAnswered = -HUGE_VAL;
  bool isRefused = true;
  for (size_t place = 0; place < slice.xs.size(); ++place) {
    const bool isMiss = slice.estimates[static_cast<int64_t>(place)].isMiss();
    if (isRefused && !isMiss) {
      bands.push_back({lastAnswered, slice.xs[place], ShapePlot::refusedBrush()});
    }
    isRefused = isMiss;
    lastAnswered = isMiss ? lastAnswered : slice.xs[place];
  }
  bands.push_back({lastAnswered, HUGE_VAL, ShapePlot::refusedBrush(), QObject::tr("refused")});
  return bands;
}

Stretch timesOfSlice(const std::vector<Plot::Series>& series, bool hasLogarithmicSizes) {
  Stretch times{HUGE_VAL, 0};
  for (const Plot::Series& each : series) {
    for (const double y : each.ys) {
      times = std::isfinite(y) ? Stretch{std::min(times.from, y), std::max(times.to, y)} : times;
    }
  }
  times.isLogarithmic = hasLogarithmicSizes && times.to > 5 * times.from;
  return times.from <= times.to ? times.widened(0.05) : Stretch();
}

}  // namespace

SlicePlot::SlicePlot(EstimateState& estimates, QWidget* parent) : ShapePlot(estimates, parent) {
  setAccessibleName(tr("Slice through the asked shape"));
  connect(this, &Plot::clicked, this, [this](double /*x*/, QPoint point) {
    if (const auto& view = this->estimates().view(); view && view->slice) {
      const profiling::Surface& surface = *view->answer.surface;
      const profiling::DrawnAxis& along = view->slice->along;
      this->estimates().ask({{surface.axisName(along.axis),
                              fmt::to_string(sizeClicked(surface, along, Qt::Horizontal, point))}});
    }
  });
}

QColor SlicePlot::bandColour() {
  return translucent(theme().accent, theme().dark ? 0.3 : 0.2);
}

QColor SlicePlot::sourceColour() {
  return theme().dark ? theme().warning : theme().error;
}

bool SlicePlot::draw(const profiling::ShapeView& view) {
  if (!view.slice) {
    return false;
  }
  const Slice& slice = *view.slice;
  const double asked = view.answer.shape.sizes.at(slice.along.axis);
  std::vector<Series> series{lineAlong(slice, &ShapeEstimate::high, tr("high")),
                             lineAlong(slice, &ShapeEstimate::low, tr("low")),
                             lineAlong(slice, &ShapeEstimate::time, tr("estimate")),
                             measuredOnSlice(slice)};
  series[0].line = series[1].line = Qt::NoPen;
  series[0].fill = bandColour();
  addSourceRings(view.answer, slice.along.axis, series);
  if (!view.answer.refusal) {
    series.push_back({.name = tr("answer"),
                      .xs = {asked},
                      .ys = {view.answer.estimate.time},
                      .colour = theme().text,
                      .shape = Shape::MarksOnly,
                      .mark = Mark::SolidDiamond,
                      .markSize = 10});
  }
  const Axis times = timeAxis(timesOfSlice(series, slice.along.isLogarithmic));
  showSeries(axisOf(*view.answer.surface, slice.along, width() - 5 * fontMetrics().height()), times,
             std::move(series));
  setBands(refusedStretchesOf(slice));
  setMarker(asked);
  return true;
}

Plot::Readout SlicePlot::readoutAt(QPoint point) const {
  const std::optional<profiling::ShapeView>& view = estimates().view();
  if (!view || !view->slice || view->slice->xs.empty()) {
    return {};
  }
  const Slice& slice = *view->slice;
  const auto nearest = std::ranges::min_element(
      slice.xs, {}, [x = xAt(point)](double each) { return std::abs(each - x); });
  const ShapeEstimate& estimate = slice.estimates[nearest - slice.xs.begin()];
  const QString head = shown(view->answer.surface->axisName(slice.along.axis) + " = " +
                             profiling::numberText(*nearest));
  if (estimate.isMiss()) {
    return {tr("%1\nNo answer. Nothing is extrapolated.").arg(head), *nearest};
  }
  QStringList lines{head, shown(profiling::timeText(estimate.time)) +
                              (estimate.isMeasured() ? tr(", measured") : QString())};
  if (estimate.high > estimate.low) {
    lines << tr("90%: %1").arg(shown(profiling::rangeText(estimate.low, estimate.high)));
  }
  return {lines.join('\n'), *nearest, estimate.time};
}

}  // namespace batchscope::widgets
