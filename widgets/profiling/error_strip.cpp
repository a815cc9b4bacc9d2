#include "widgets/profiling/error_strip.h"

#include <algorithm>
#include <cmath>

#include <QEvent>

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/profiling/set_styles.h"

namespace batchscope::widgets {
namespace {

Plot::Series stripLine(const ProfilingState& state, const DrawnSet& drawn, size_t method) {
  Plot::Series line = lineOfSet(state, drawn, method);
  line.width = 1;
  line.mark = Plot::Mark::Disc;
  line.markSize = marksOfSet(state, drawn).markSize / 2;
  return line;
}

std::vector<Plot::Series> errorLines(const ProfilingState& state) {
  const std::vector<profiling::Method> methods = state.methods();
  std::vector<Plot::Series> lines;
  for (const DrawnSet& drawn : state.drawn()) {
    for (size_t method = 0; drawn.kind == DrawnSet::Kind::Curve && method < methods.size();
         ++method) {
      Plot::Series& line = lines.emplace_back(stripLine(state, drawn, method));
      line.name = methodText(methods[method], methods[method]) +
                  (state.drawn().size() > 1 ? " · " + nameOfSet(state, drawn) : "");
      for (int64_t place = 0; place < std::ssize(drawn.set->points); ++place) {
        const std::optional<double> error =
            state.tableSurvey().errorOf(drawn.curve, place, methods[method]);
        if (error && std::isfinite(*error)) {
          line.xs.push_back(drawn.set->points[place].x);
          line.ys.push_back(100 * *error);
        }
      }
    }
  }
  return lines;
}

std::vector<Plot::Series> ratioLines(const ProfilingState& state) {
  std::vector<Plot::Series> lines;
  for (const DrawnSet& drawn : state.drawn()) {
    if (drawn.kind != DrawnSet::Kind::Counterpart) {
      continue;
    }
    if (const auto& pair = state.tablePair()->curves[drawn.curve]) {
      Plot::Series& line = lines.emplace_back(stripLine(state, drawn, 0));
      const int64_t skipped = state.stretch().isLogarithmic ? std::ranges::count(pair->xs, 0) : 0;
      line.name = nameOfSet(state, drawn);
      line.xs.assign(pair->xs.begin() + skipped, pair->xs.end());
      line.ys.assign(pair->ratios.begin() + skipped, pair->ratios.end());
    }
  }
  return lines;
}

}  // namespace

ErrorStrip::ErrorStrip(ProfilingState& state, QWidget* parent) : Plot(parent), state_(state) {
  setAccessibleName(tr("Leave-one-out errors"));
  setMinimumHeight(4 * fontMetrics().height());
  shareSizeAxis(*this, state);
  setSnappingReadout([this](QPoint point) { return readoutAt(point); });
  connect(&state, &ProfilingState::plotChanged, this, &ErrorStrip::showState);
}

void ErrorStrip::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    showState();
  }
  Plot::changeEvent(event);
}

bool ErrorStrip::showsRatios() const {
  return state_.view() == ProfilingView::Compare && state_.tablePair() != nullptr;
}

void ErrorStrip::showState() {
  const Stretch sizes = state_.stretch();
  const double ideal = showsRatios() ? 1 : 0;
  series_ = showsRatios() ? ratioLines(state_) : errorLines(state_);
  Stretch values = showsRatios() ? Stretch{0.98, 1.02} : Stretch{0, 1};
  bool isEmpty = true;
  for (const Series& line : series_) {
    for (size_t place = 0; place < line.xs.size(); ++place) {
      isEmpty = false;
      if (sizes.holds(line.xs[place])) {
        values = {std::min(values.from, line.ys[place]), std::max(values.to, line.ys[place])};
      }
    }
  }

  Axis across = sizeAxis(sizes, {});
  for (auto& [place, text] : across.ticks) {
    text.clear();
  }
  std::vector<Series> lines{
      {.xs = {sizes.from, sizes.to}, .ys = {ideal, ideal}, .colour = theme().border, .width = 1}};
  for (const Series& line : series_) {
    lines.emplace_back(line).name.clear();
  }
  for (const QString& words : captionOf(isEmpty && !series_.empty())) {
    lines.push_back({.name = words, .shape = Shape::MarksOnly});
  }
  setContent(across,
             showsRatios() ? stripAxis(values.widened(0.1), tr("ratio"), "×", 3)
                           : stripAxis(values.widened(0.1), tr("error"), "%", 2),
             lines);
}

QStringList ErrorStrip::captionOf(bool isEmpty) const {
  if (showsRatios()) {
    return {state_.sourceName(true), tr("over"), state_.sourceName(false)};
  }
  return (isEmpty ? tr("It takes three points\nto leave one out")
                  : tr("Error at each point\nwhen it is left out"))
      .split('\n');
}

Plot::Readout ErrorStrip::readoutAt(QPoint point) const {
  Readout readout;
  double nearest = 3.0 * fontMetrics().height();
  for (const Series& line : series_) {
    for (size_t place = 0; place < line.xs.size(); ++place) {
      const double x = line.xs[place];
      const double y = line.ys[place];
      if (const double distance = QLineF(pointOf(x, y), point).length(); distance < nearest) {
        nearest = distance;
        const QString value =
            showsRatios() ? QString::number(y, 'g', 3) + "×" : shown(profiling::errorText(y / 100));
        readout = {tr("%1\n%2 at %3").arg(line.name, value, shown(profiling::numberText(x))), x, y};
      }
    }
  }
  return readout;
}

}  // namespace batchscope::widgets
