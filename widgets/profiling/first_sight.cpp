#include "widgets/profiling/first_sight.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace batchscope::widgets {
namespace {

size_t pointCountOf(const profiling::Curve& curve) {
  return curve.set.points.size();
}

/// Many points do not make a table matter if they all take a microsecond.
double weightOf(const profiling::Table& table) {
  double time = 0;
  for (const profiling::Curve& curve : table.curves) {
    time += curve.set.points.back().y;
  }
  return time * static_cast<double>(table.pointCount());
}

/// Returns a curve that is among the longest, and slow enough to show more than the cost of a
/// launch.
int64_t typicalCurveOf(const profiling::Table& table) {
  const size_t most = pointCountOf(*std::ranges::max_element(table.curves, {}, pointCountOf));
  std::vector<int64_t> longest;
  for (int64_t curve = 0; curve < std::ssize(table.curves); ++curve) {
    if (pointCountOf(table.curves[curve]) == most) {
      longest.push_back(curve);
    }
  }
  std::ranges::stable_sort(
      longest, {}, [&table](int64_t curve) { return table.curves[curve].set.points.back().y; });
  return longest[longest.size() * 3 / 4];
}

}  // namespace

ProfilePlace openingPlaceIn(const profiling::Survey& survey, int64_t number) {
  constexpr size_t fewCurves = 8;
  const profiling::Table& table = survey.profile->tables[number];
  if (table.curves.size() > fewCurves) {
    return {number, {typicalCurveOf(table)}};
  }
  ProfilePlace place{number, std::vector<int64_t>(table.curves.size())};
  std::iota(place.curves.begin(), place.curves.end(), 0);
  return place;
}

ProfilePlace openingPlace(const profiling::Survey& survey) {
  const std::vector<profiling::Table>& tables = survey.profile->tables;
  const auto largest = std::ranges::max_element(tables, {}, weightOf);
  return tables.empty() ? ProfilePlace() : openingPlaceIn(survey, largest - tables.begin());
}

ProfilePlace samePlace(const ProfilePlace& place, const profiling::Table& table,
                       const profiling::Survey& survey) {
  const std::optional<int64_t> number = survey.tableNamed(table.name);
  if (!number) {
    return openingPlace(survey);
  }
  std::set<std::vector<std::string>> keys;
  for (const int64_t curve : place.curves) {
    keys.insert(table.curves[curve].key);
  }
  const profiling::TableSurvey& now = survey.tables[*number];
  ProfilePlace same{*number};
  for (int64_t curve = 0; curve < std::ssize(now.table->curves); ++curve) {
    if (keys.contains(now.table->curves[curve].key)) {
      same.curves.push_back(curve);
    }
  }
  if (place.row && *place.row < std::ssize(now.rows) &&
      std::ranges::count(same.curves, now.rows[*place.row].curve) > 0) {
    same.row = place.row;
  }
  return same.curves.empty() ? openingPlaceIn(survey, *number) : same;
}

Qt::Orientations axesSuitingLogarithm(const profiling::Table& table) {
  if (table.curves.empty()) {
    return {};
  }
  const std::vector<profiling::Sample>& points = table.curves[typicalCurveOf(table)].set.points;
  const bool sizesCrowd =
      points.front().x > 0 && points[(points.size() - 1) / 2].x < 0.15 * points.back().x;
  const auto [quickest, slowest] = std::ranges::minmax(points, {}, &profiling::Sample::y);
  return Qt::Orientations()
      .setFlag(Qt::Horizontal, sizesCrowd)
      .setFlag(Qt::Vertical, sizesCrowd && slowest.y > 5 * quickest.y);
}

}  // namespace batchscope::widgets
