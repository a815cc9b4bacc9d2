#include "widgets/profiling/latency_series.h"

#include <algorithm>
#include <cmath>

#include "engine/profiling/declarations.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/profiling/curve_labels.h"
#include "widgets/profiling/set_styles.h"
#include "widgets/profiling/shape_plot.h"

namespace batchscope::widgets {
namespace {

using profiling::PointFault;
using profiling::Sample;
using Mark = Plot::Mark;

struct Flag {
  Plot::Series series() const {
    return {.name = name,
            .colour = colour,
            .shape = Plot::Shape::MarksOnly,
            .mark = mark,
            .markSize = size,
            .leadsLegend = true};
  }

  QString name;
  QColor colour;
  Mark mark = Mark::Ring;
  double size = 0;
};

QString joinedAt(const std::vector<std::string>& texts, const std::vector<size_t>& places) {
  QStringList parts;
  for (const size_t place : places) {
    parts << (texts[place].empty() ? "–" : shown(texts[place]));
  }
  return parts.join(" · ");
}

class SeriesList {
 public:
  explicit SeriesList(const ProfilingState& state)
      : state_(state), isLogarithmic_(state.stretch().isLogarithmic) {}

  void addLines(const DrawnSet& drawn) {
    const profiling::Trace* trace = traceOf(state_, drawn);
    const std::vector<profiling::Method>& methods = state_.traces().request.methods;
    for (size_t method = 0; trace != nullptr && method < methods.size(); ++method) {
      Plot::Series& line = all.emplace_back(lineOfSet(state_, drawn, method));
      for (int64_t sample = 0; sample < std::ssize(trace->xs); ++sample) {
        append(line, drawn.curve, trace->xs[sample],
               trace->estimateOf(static_cast<int64_t>(method), sample).y);
      }
    }
  }

  void addPoints(const DrawnSet& drawn) {
    Plot::Series& marks = all.emplace_back(marksOfSet(state_, drawn));

    for (const Sample& point : drawn.set->points) {
      append(marks, drawn.curve, point.x, point.y);
    }
  }

  /// The keys are named once, so that each curve needs only its values.
  void addSetsToLegend() {
    const profiling::Table& table = state_.table();
    const std::vector<size_t> keys = keysThatDiffer(table, state_.drawnCurves());
    if (!keys.empty()) {
      all.push_back({.name = joinedAt(table.keyNames, keys), .shape = Plot::Shape::MarksOnly});
    }
    for (const DrawnSet& drawn : state_.drawn()) {
      if (keys.empty() || drawn.kind != DrawnSet::Kind::Counterpart) {
        all.emplace_back(marksOfSet(state_, drawn)).name =
            keys.empty() ? nameOfSet(state_, drawn) : joinedAt(table.curves[drawn.curve].key, keys);
        all.back().markSize = 7;
      }
    }
    if (!keys.empty() && state_.tablePair() != nullptr) {
      for (const bool ofOther : {false, true}) {
        all.push_back({.name = state_.sourceName(ofOther),
                       .colour = theme().mutedText,
                       .shape = Plot::Shape::MarksOnly,
                       .mark = ofOther ? Mark::Diamond : Mark::Disc,
                       .markSize = 7});
      }
    }
  }

  void addMethodsToLegend() {
    const DrawnSet& first = state_.drawn().front();
    const bool isAlone = state_.drawn().size() == 1;
    const std::vector<profiling::Method> methods = state_.methods();
    for (size_t place = 0; place < methods.size(); ++place) {
      const profiling::Method method = methods[place];
      Plot::Series& entry = all.emplace_back(lineOfSet(state_, first, place));
      const bool isOneCurve = isAlone && first.kind == DrawnSet::Kind::Curve;
      entry.colour = isAlone ? entry.colour : theme().mutedText;
      entry.name = methodText(
          method, isOneCurve ? state_.tableSurvey().resolved(first.curve, method) : method);
    }
  }

  void addFlagged(const Flag& flag, std::vector<Sample> samples) {
    if (samples.empty()) {
      return;
    }
    std::ranges::sort(samples);
    Plot::Series& marks = all.emplace_back(flag.series());
    for (const Sample& sample : samples) {
      // Only a flat table's throughput depends on the curve, and there each mark is of a row.
      const int64_t curve = state_.isDatabase() ? 0 : state_.tableSurvey().rows[sample.row].curve;
      append(marks, curve, sample.x, sample.y);
    }
  }

  /// Draws an answer's range as a bar, and our best estimate if that differs from the answer.
  void addRange(const profiling::Answer& answer) {
    const auto& [best, low, high] = answer.range;
    if (high > low) {
      Plot::Series& bar = all.emplace_back(Plot::Series{.name = QObject::tr("90% range"),
                                                        .colour = translucent(theme().trained, 0.5),
                                                        .width = 7,
                                                        .leadsLegend = true});
      append(bar, 0, answer.x, low);
      append(bar, 0, answer.x, high);
    }
    if (best > 0 && best != answer.microseconds) {
      addFlagged({QObject::tr("best: %1").arg(shown(profiling::timeText(best))), theme().trained,
                  Mark::SolidDiamond, 9},
                 {{answer.x, best}});
    }
  }

  std::vector<Plot::Series> all;

 private:
  void append(Plot::Series& series, int64_t curve, double x, double microseconds) const {
    const double y = state_.heightOf(curve, x, microseconds);
    if ((x > 0 || !isLogarithmic_) && std::isfinite(y)) {
      series.xs.push_back(x);
      series.ys.push_back(y);
    }
  }

  const ProfilingState& state_;
  bool isLogarithmic_;
};

std::vector<Sample> pointsWithFault(const ProfilingState& state, uint8_t fault) {
  std::vector<Sample> found;
  for (const int64_t curve : state.drawnCurves()) {
    const std::vector<Sample>& points = state.table().curves[curve].set.points;
    for (int64_t place = 0; place < std::ssize(points); ++place) {
      if ((state.tableSurvey().faultsOf(curve, place) & fault) != 0) {
        found.push_back(points[place]);
      }
    }
  }
  return found;
}

std::vector<Sample> duplicatesDrawn(const ProfilingState& state, bool conflicting) {
  std::vector<Sample> found;
  for (const int64_t curve : state.drawnCurves()) {
    for (const profiling::Duplicate& duplicate : state.table().curves[curve].set.duplicates) {
      if (duplicate.conflicts == conflicting) {
        found.push_back(duplicate.sample);
      }
    }
  }
  return found;
}

void addFaults(SeriesList& list, const ProfilingState& state) {
  const QColor alarm = theme().dark ? theme().warning : theme().error;
  list.addFlagged({QObject::tr("conflicting duplicate"), alarm, Mark::Cross, 9},
                  duplicatesDrawn(state, true));
  list.addFlagged({QObject::tr("outlier"), alarm, Mark::Ring, 12},
                  pointsWithFault(state, PointFault::Outlier));
  list.addFlagged({QObject::tr("faster than the last size"), alarm, Mark::Triangle, 12},
                  pointsWithFault(state, PointFault::NonMonotone));
}

void addAnswer(SeriesList& list, const profiling::Answer& answer, bool isPart) {
  const QString name = isPart ? QObject::tr("this part: %1") : QObject::tr("answer: %1");
  if (answer.set && answer.basis != profiling::Basis::Miss) {
    list.addFlagged({QObject::tr("rows behind the answer"), theme().accent, Mark::Ring, 12},
                    answer.sources);
    list.addFlagged({name.arg(shown(profiling::timeText(answer.microseconds))), theme().text,
                     Mark::SolidDiamond, 11},
                    {{answer.x, answer.microseconds}});
    list.addRange(answer);
  }
}

}  // namespace

const profiling::Trace* traceOf(const ProfilingState& state, const DrawnSet& drawn) {
  const std::vector<profiling::SharedSet>& sets = state.traces().request.sets;
  const auto found = std::ranges::find(sets, drawn.set);
  return found != sets.end() ? &state.traces().ofSets[found - sets.begin()] : nullptr;
}

std::vector<Plot::Series> latencySeries(const ProfilingState& state) {
  if (state.drawn().empty()) {
    return {};
  }
  SeriesList list(state);
  for (const DrawnSet& drawn : state.drawn()) {
    list.addLines(drawn);
  }
  // Repeats are many, so they are drawn first, and cannot hide the points that they repeat.
  const Flag repeat{{}, theme().padding, Mark::Cross, 5};
  const std::vector<Sample> repeats = duplicatesDrawn(state, false);
  list.addFlagged(repeat, repeats);
  for (const DrawnSet& drawn : state.drawn()) {
    list.addPoints(drawn);
  }
  list.addSetsToLegend();
  list.addMethodsToLegend();
  if (!repeats.empty()) {
    list.all.emplace_back(repeat.series()).name = state.drawn().front().set->spreads.empty()
                                                      ? QObject::tr("repeat, not used")
                                                      : QObject::tr("one launch");
  }
  addFaults(list, state);
  if (const profiling::Answer* answer = state.shownLookUp()) {
    const std::optional<profiling::Explanation>& whole = state.explanation();
    addAnswer(list, *answer, whole && !whole->answer.parts.empty());
  }
  if (const std::optional<int64_t> row = state.place().row;
      row && state.tableSurvey().rows[*row].isOnCurve()) {
    list.addFlagged({QObject::tr("row %1").arg(*row), theme().text, Mark::Ring, 16},
                    {state.tableSurvey().rows[*row].sample});
  }
  return std::move(list.all);
}

std::vector<Plot::Band> latencyBands(const ProfilingState& state) {
  if (state.drawn().empty()) {
    return {};
  }
  double first = HUGE_VAL;
  double last = 0;
  for (const DrawnSet& drawn : state.drawn()) {
    first = std::min(first, drawn.set->points.front().x);
    last = std::max(last, drawn.set->points.back().x);
  }
  std::vector<Plot::Band> bands;
  if (const profiling::Answer* answer = state.shownLookUp(); answer != nullptr && answer->set) {
    first = answer->set->points.front().x;
    last = answer->set->points.back().x;
    if (answer->basis == profiling::Basis::Interpolated) {
      bands.push_back({answer->sources.front().x, answer->sources.back().x,
                       translucent(theme().accent, 0.12), QObject::tr("bracket")});
    }
  }
  if (const std::optional<profiling::Gap>& gap = state.markedGap()) {
    const std::vector<Sample>& points = state.table().curves[gap->curve].set.points;
    bands.push_back({points[gap->left].x, points[gap->left + 1].x,
                     translucent(theme().accent, 0.12),
                     QObject::tr("measure at %1").arg(shown(profiling::numberText(gap->x)))});
  }
  const QBrush refused = ShapePlot::refusedBrush();
  bands.push_back({-HUGE_VAL, first, refused});
  bands.push_back({last, HUGE_VAL, refused, QObject::tr("refused")});
  return bands;
}

}  // namespace batchscope::widgets
