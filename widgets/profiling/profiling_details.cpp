#include "widgets/profiling/profiling_details.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/rules/families.h"

namespace batchscope::widgets {
namespace {

using profiling::errorText;
using profiling::Method;
using profiling::numberText;
using profiling::timeText;

void addCurveKey(Details& details, const profiling::Table& table, int64_t curve) {
  for (size_t key = 0; key < table.keyNames.size(); ++key) {
    if (const std::string& value = table.curves[curve].key[key]; !value.empty()) {
      details.add(table.keyNames[key], value);
    }
  }
}

Details rowDetails(const ProfilingState& state, int64_t row) {
  const profiling::TableSurvey& survey = state.tableSurvey();
  const profiling::Table& table = state.table();
  const profiling::RowPlace& place = survey.rows[row];
  Details details{fmt::format("Row {} of {}", row, table.name)};
  if (const auto [text, severity] = survey.remarkOn(row); !text.empty()) {
    details.rows.push_back({"Remark", text, severity});
  }
  if (const int64_t line = table.sheet->lineOf(row); line > 0) {
    details.add("Line in the file", grouped(line));
  }
  if (!place.isOnCurve()) {
    for (size_t column = 0; column < table.sheet->columns().size(); ++column) {
      details.add(table.sheet->columns()[column], std::string(table.sheet->cell(row, column)));
    }
    return details;
  }
  details.add(table.xName, numberText(place.sample.x));
  details.add("Time", timeText(place.sample.y));
  if (place.role != profiling::RowRole::Point) {
    const profiling::PointSet& set = table.curves[place.curve].set;
    details.add(set.spreads.empty() ? "Used instead" : "Median",
                timeText(set.points[place.place].y));
    if (const profiling::Spread spread = set.spreadAt(place.place); spread.count > 1) {
      details.add("Spread", profiling::rangeText(spread.low, spread.high));
    }
  } else {
    for (const Method method : state.methods()) {
      if (const std::optional<double> error = survey.errorOf(place.curve, place.place, method)) {
        details.add(fmt::format("Error of {}", nameOf(method)), errorText(*error) + " without it");
      }
    }
  }
  addCurveKey(details, table, place.curve);
  return details;
}

Details curveDetails(const ProfilingState& state, int64_t curve) {
  const profiling::Table& table = state.table();
  const std::vector<profiling::Sample>& points = table.curves[curve].set.points;
  const auto [quickest, slowest] = std::ranges::minmax(points, {}, &profiling::Sample::y);
  Details details{"Curve"};
  details.add("Table", table.name);
  details.add("Points", grouped(std::ssize(points)));
  details.add("Sizes", numberText(points.front().x) + " to " + numberText(points.back().x));
  details.add("Times", timeText(quickest.y) + " to " + timeText(slowest.y));
  details.add("auto chooses", std::string(nameOf(state.tableSurvey().chosen[curve])));
  addCurveKey(details, table, curve);
  return details;
}

Details shapeDetails(const profiling::ShapeAnswer& answer) {
  const profiling::Surface& surface = *answer.surface;
  Details details{"Asked shape"};
  details.add("Table", surface.table().name);
  for (const auto& [column, value] : fieldsOfShape(surface, answer.shape)) {
    if (!value.empty()) {
      details.add(column, value);
    }
  }
  for (const size_t axis : surface.varyingAxes()) {
    if (const profiling::AxisFit& fit = surface.fitOf(axis); std::isfinite(fit.meanError)) {
      details.add(
          "Rule of " + surface.axisName(axis),
          fmt::format("{}, off by {}", nameOf(fit.rule), errorText(std::expm1(fit.meanError))));
    }
  }
  return details;
}

Details tableDetails(const ProfilingState& state) {
  const profiling::Table& table = state.table();
  Details details{table.name};
  if (!table.isUsable()) {
    details.addAlarm("Unusable", "It " + table.defectText + ".",
                     profiling::rules::ofDefect(table.defect).severity);
    return details;
  }
  details.add("Kind", std::string(nameOf(table.kind)));
  details.add("Curves", grouped(std::ssize(table.curves)));
  details.add("Points", grouped(table.pointCount()));
  details.add("Default method", std::string(nameOf(table.defaultMethod)));
  if (const profiling::TableAccuracy& accuracy = state.tableSurvey().accuracy;
      accuracy.heldOut > 0) {
    details.add("Its median error", errorText(accuracy.of(table.defaultMethod).median));
  }
  if (!table.badRows.empty()) {
    details.addAlarm("Bad rows", grouped(std::ssize(table.badRows)), Severity::Error);
  }
  if (!table.unmeasuredRows.empty()) {
    details.addAlarm("Unmeasured rows", grouped(std::ssize(table.unmeasuredRows)));
  }
  for (size_t key = 0; !table.curves.empty() && key < table.keyNames.size(); ++key) {
    const std::string& value = table.curves.front().key[key];
    const auto hasIt = [&](const profiling::Curve& curve) { return curve.key[key] == value; };
    if (!value.empty() && std::ranges::all_of(table.curves, hasIt)) {
      details.add(table.keyNames[key], value);
    }
  }
  return details;
}

}  // namespace

Details detailsOf(const ProfilingState& state) {
  if (!state.hasTable()) {
    return {};
  }
  const ProfilePlace& place = state.place();
  if (place.row) {
    return rowDetails(state, *place.row);
  }
  if (state.showsEstimates()) {
    const std::optional<profiling::ShapeView>& view = state.estimates().view();
    return view && view->answer.isOnSurface() ? shapeDetails(view->answer) : tableDetails(state);
  }
  return place.curves.size() == 1 ? curveDetails(state, place.curves.front()) : tableDetails(state);
}

}  // namespace batchscope::widgets
