#include "widgets/profiling/profiling_navigator.h"

#include <algorithm>
#include <numeric>
#include <set>

#include <QApplication>
#include <QClipboard>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "widgets/common/navigation.h"
#include "widgets/profiling/curve_labels.h"
#include "widgets/profiling/profiling_details.h"

namespace batchscope::widgets {
namespace {

using profiling::Sample;

std::optional<profiling::RowPlace> selectedPoint(const ProfilingState& state) {
  const std::optional<int64_t> row = state.place().row;
  return row && state.tableSurvey().rows[*row].isOnCurve()
             ? std::optional(state.tableSurvey().rows[*row])
             : std::nullopt;
}

void stepAlongCurve(ProfilingState& state, int64_t steps) {
  if (const std::optional<int64_t> curve = state.focusCurve()) {
    const std::vector<Sample>& points = state.table().curves[*curve].set.points;
    const std::optional<profiling::RowPlace> from = selectedPoint(state);
    const int64_t place = std::clamp((from ? from->place : -1) + steps, {}, std::ssize(points) - 1);
    state.selectRow(state.place().table, points[place].row);
  }
}

/// Steps among the drawn curves, or through all of the table's if only one is drawn. A selected
/// point moves to the nearest size on the new curve.
void stepAcrossCurves(ProfilingState& state, int steps) {
  const std::optional<int64_t> focus = state.focusCurve();
  if (!focus) {
    return;
  }
  std::vector<int64_t> among = state.drawnCurves();
  if (among.size() <= 1) {
    among.resize(state.table().curves.size());
    std::iota(among.begin(), among.end(), 0);
    sortByKeys(state.table(), among);
  }
  const int64_t place = std::ranges::find(among, *focus) - among.begin() + steps;
  const int64_t curve = among[std::clamp(place, {}, std::ssize(among) - 1)];
  const std::optional<profiling::RowPlace> from = selectedPoint(state);
  if (!from && state.drawnCurves().size() == 1) {
    state.chooseCurves(state.place().table, {curve});
    return;
  }
  const double x = from ? from->sample.x : 0;
  const Sample nearest =
      std::ranges::min(state.table().curves[curve].set.points, {},
                       [x](const Sample& point) { return std::abs(point.x - x); });
  state.selectRow(state.place().table, nearest.row);
}

void zoomAboutSelection(ProfilingState& state, double factor) {
  const std::optional<profiling::RowPlace> point = selectedPoint(state);
  const Stretch sizes = state.stretch();
  state.zoom(point && sizes.holds(point->sample.x) ? point->sample.x : sizes.at(0.5), factor);
}

}  // namespace

void performInProfile(Move move, ProfilingState& state) {
  constexpr double zoomStep = 1.5;
  constexpr double panStep = 0.2;
  switch (move) {
    case Move::ZoomIn:
    case Move::ZoomOut:
      zoomAboutSelection(state, move == Move::ZoomIn ? 1 / zoomStep : zoomStep);
      break;
    case Move::FrameSelection:
    case Move::ZoomToTokens:
      if (const std::optional<profiling::RowPlace> point = selectedPoint(state)) {
        state.axes().frame(state.table().curves[point->curve].set.points, point->place - 2,
                           point->place + 2);
      }
      break;
    case Move::FitAll:
      state.axes().fitAll();
      break;
    case Move::PanLeft:
    case Move::PanRight:
      state.axes().pan(directionOf(move) * panStep);
      break;
    case Move::PreviousElement:
    case Move::NextElement:
      stepAlongCurve(state, directionOf(move));
      break;
    case Move::First:
    case Move::Last:
      stepAlongCurve(state, move == Move::Last ? INT32_MAX : INT32_MIN);
      break;
    case Move::PreviousSegment:
    case Move::RowAbove:
    case Move::NextSegment:
    case Move::RowBelow:
      stepAcrossCurves(state, directionOf(move));
      break;
    case Move::Back:
    case Move::Forward:
      state.walkHistory(directionOf(move));
      break;
    case Move::ClearSelection:
      state.clearRow();
      break;
    case Move::Copy:
      QApplication::clipboard()->setText(detailsOf(state).text());
      break;
    default:
      break;
  }
}

void stepThroughFindings(ProfilingState& state, const std::vector<Finding>& findings,
                         int direction) {
  std::set<std::pair<int64_t, int64_t>> offenders;
  for (const Finding& finding : findings) {
    for (const int64_t row : finding.offenders) {
      offenders.emplace(state.survey()->tableNamed(finding.tensor).value_or(0), row);
    }
  }
  if (offenders.empty()) {
    return;
  }
  const std::pair from{state.place().table, state.place().row.value_or(-1)};
  auto next = direction > 0 ? offenders.upper_bound(from) : offenders.lower_bound(from);
  if (direction > 0) {
    next = next == offenders.end() ? offenders.begin() : next;
  } else {
    next = std::prev(next == offenders.begin() ? offenders.end() : next);
  }
  state.selectRow(next->first, next->second);
}

void showTableThatKnows(ProfilingState& state, const std::vector<profiling::Assignment>& fields) {
  const auto knownBy = [&fields](const profiling::Table& table) {
    return std::ranges::count_if(fields, [&table](const profiling::Assignment& field) {
      return !table.curves.empty() &&
             (lowerCase(field.first) == lowerCase(table.xName) || table.keyNamed(field.first));
    });
  };
  const std::vector<profiling::Table>& tables = state.survey()->profile->tables;
  if (const auto best = std::ranges::max_element(tables, {}, knownBy);
      knownBy(*best) > knownBy(state.table())) {
    state.chooseTable(best - tables.begin());
  }
}

void showWorstCurve(ProfilingState& state) {
  if (const profiling::TablePair* worst = state.comparison()->worstTable()) {
    state.chooseTable(worst - state.comparison()->tables.data());
  }
  const profiling::TablePair* pair = state.tablePair();
  if (pair != nullptr && !pair->groups.empty()) {
    state.chooseCurves(state.place().table, {typicalCurveOf(*pair, pair->groups.front())});
  }
}

void goToTableRow(ProfilingState& state, const std::string& place) {
  const std::string_view text = trimmed(place);
  if (const std::optional<int64_t> table = state.survey()->tableNamed(text)) {
    state.chooseTable(*table);
    return;
  }
  const size_t colon = text.rfind(':');
  const std::optional<int64_t> row = parseInteger(text.substr(colon + 1));
  const std::optional<int64_t> table = colon == std::string_view::npos
                                           ? state.place().table
                                           : state.survey()->tableNamed(text.substr(0, colon));
  if (!row || !table) {
    fail("\"{}\" is neither a row's number, a table's name, nor TABLE:ROW.", place);
  }
  const profiling::TableSurvey& survey = state.survey()->tables[*table];
  if (*row < 0 || *row >= std::ssize(survey.rows) ||
      survey.rows[*row].role == profiling::RowRole::Elsewhere) {
    fail("{} has no row {}.", survey.table->name, *row);
  }
  state.selectRow(*table, *row);
}

}  // namespace batchscope::widgets
