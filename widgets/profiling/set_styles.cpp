#include "widgets/profiling/set_styles.h"

#include <array>

#include "engine/profiling/declarations.h"
#include "widgets/common/colour_scale.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/profiling/curve_labels.h"

namespace batchscope::widgets {
namespace {

constexpr int64_t paletteSize = 4;

QColor paletteColour(int64_t number) {
  const std::array<QColor, paletteSize> palette{theme().accent, theme().spliced, theme().trained,
                                                theme().dark ? theme().hit : theme().textToken};
  return palette.at(number % paletteSize);
}

QColor colourOfSet(const ProfilingState& state, const DrawnSet& drawn) {
  const int64_t curves = std::ssize(state.drawnCurves());
  if (drawn.kind == DrawnSet::Kind::Candidates) {
    return paletteColour(2);
  }
  const bool isCounterpart = drawn.kind == DrawnSet::Kind::Counterpart;
  if (curves == 1) {
    return paletteColour(isCounterpart ? 1 : 0);
  }
  QColor colour = paletteColour(drawn.slot);
  if (curves > paletteSize) {
    // The end of the ramp that is close to the background is left out.
    const double share = static_cast<double>(drawn.slot) / static_cast<double>(curves - 1);
    colour = theme().dark ? mixed(ColourScale().colourOf(0.2 + 0.8 * share), Qt::white, 0.72)
                          : QColor(ColourScale().colourOf(0.8 * share));
  }
  return isCounterpart ? mixed(colour, theme().canvas, 0.65) : colour;
}

bool isDense(const DrawnSet& drawn) {
  return drawn.set->points.size() > 60;
}

}  // namespace

Plot::Series marksOfSet(const ProfilingState& state, const DrawnSet& drawn) {
  const bool isAlone = state.drawn().size() == 1;
  const bool isCounterpart = drawn.kind == DrawnSet::Kind::Counterpart;
  return {.colour = isAlone ? theme().text : colourOfSet(state, drawn),
          .shape = Plot::Shape::MarksOnly,
          .mark = isCounterpart ? Plot::Mark::Diamond : Plot::Mark::Disc,
          .markSize = (isDense(drawn) ? 2.0 : 5.0) + (isCounterpart ? 3 : 0)};
}

Plot::Series lineOfSet(const ProfilingState& state, const DrawnSet& drawn, size_t method) {
  static const std::array<QList<qreal>, profiling::methodCount> dashes{{{},
                                                                        {4, 2},
                                                                        {1, 2},
                                                                        {4, 2, 1, 2},
                                                                        {4, 2, 1, 2, 1, 2},
                                                                        {9, 3},
                                                                        {1, 5},
                                                                        {9, 2, 1, 2},
                                                                        {4, 6},
                                                                        {1, 2, 1, 6}}};
  const size_t sets = state.drawn().size();
  return {
      .colour = sets == 1 ? paletteColour(static_cast<int64_t>(method)) : colourOfSet(state, drawn),
      .width = sets > 2 || isDense(drawn) ? 1.0 : 2.0,
      .dashes = dashes.at(method % dashes.size())};
}

QString nameOfSet(const ProfilingState& state, const DrawnSet& drawn) {
  if (drawn.kind == DrawnSet::Kind::Candidates) {
    return QObject::tr("rows that fit the query");
  }
  QStringList parts{
      labelByKeys(state.table(), drawn.curve, keysThatDiffer(state.table(), state.drawnCurves()))};
  if (state.tablePair() != nullptr) {
    parts << state.sourceName(drawn.kind == DrawnSet::Kind::Counterpart);
  }
  parts.removeAll(QString());
  return parts.isEmpty() ? QObject::tr("measured") : parts.join(" · ");
}

QString fullNameOfSet(const ProfilingState& state, const DrawnSet& drawn) {
  const QString curve = drawn.kind == DrawnSet::Kind::Candidates
                            ? nameOfSet(state, drawn)
                            : shown(state.table().labelOf(state.table().curves[drawn.curve]));
  return state.sourceName(drawn.kind == DrawnSet::Kind::Counterpart) + " · " +
         shown(state.table().name) + " · " + curve;
}

QString methodText(profiling::Method method, profiling::Method used) {
  return shown(nameOf(method)) + (method == used ? "" : ": " + shown(nameOf(used)));
}

void shareSizeAxis(Plot& plot, ProfilingState& state) {
  const int line = plot.fontMetrics().height();
  plot.showLegend(5 * line, 12 * line);
  QObject::connect(&plot, &Plot::zoomed, &state.axes(), &LatencyAxes::zoom);
  QObject::connect(&plot, &Plot::dragged, &state,
                   [&state](double, double share) { state.axes().pan(-share); });
}

}  // namespace batchscope::widgets
