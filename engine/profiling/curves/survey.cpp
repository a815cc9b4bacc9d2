#include "engine/profiling/curves/survey.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"

namespace batchscope::profiling {
namespace {

std::vector<RowPlace> placesOfRows(const Table& table) {
  std::vector<RowPlace> rows(table.sheet ? table.sheet->rowCount() : 0);
  if (table.kernelRows) {
    for (const KernelRow& row : table.kernelRows->all) {
      rows[row.number].role = RowRole::OffCurve;
    }
  }
  for (const BadRow& bad : table.badRows) {
    rows[bad.row].role = RowRole::Bad;
  }
  for (const int64_t row : table.unmeasuredRows) {
    rows[row].role = RowRole::Unmeasured;
  }
  for (int64_t curve = 0; curve < std::ssize(table.curves); ++curve) {
    const PointSet& set = table.curves[curve].set;
    for (int64_t place = 0; place < std::ssize(set.points); ++place) {
      rows[set.points[place].row] = {RowRole::Point, curve, place, set.points[place]};
    }
    for (const auto& [sample, place, conflicts] : set.duplicates) {
      const RowRole role = set.spreads.empty() ? RowRole::Duplicate : RowRole::Launch;
      rows[sample.row] = {conflicts ? RowRole::Conflict : role, curve, place, sample};
    }
  }
  return rows;
}

Remark remarkOnPoint(uint8_t faults) {
  if ((faults & PointFault::Outlier) != 0) {
    return {"outlier", Severity::Warning};
  }
  if ((faults & PointFault::NonMonotone) != 0) {
    return {"faster than the last size", Severity::Warning};
  }
  if ((faults & PointFault::ConflictingDuplicate) != 0) {
    return {"a later row disagrees"};
  }
  return (faults & PointFault::WideGap) != 0 ? Remark{"after a wide gap", Severity::Info}
                                             : Remark();
}

/// Returns the remark on one of the rows behind a median. The faults of the median are shown on the
/// row that the point names.
Remark remarkOnLaunch(const PointSet& set, const RowPlace& at, uint8_t faults) {
  const Sample& median = set.points[at.place];
  if (Remark remark = remarkOnPoint(faults); median.row == at.sample.row && remark.severity) {
    return remark;
  }
  if (median.row == at.sample.row && median.y == at.sample.y) {
    return {fmt::format("the median of {}", grouped(set.spreadAt(at.place).count))};
  }
  return {fmt::format("one of {}, with the median {}", grouped(set.spreadAt(at.place).count),
                      timeText(median.y))};
}

}  // namespace

std::optional<double> TableSurvey::errorOf(int64_t curve, int64_t place, Method method) const {
  if (place == 0 || place + 1 == std::ssize(table->curves[curve].set.points)) {
    return std::nullopt;
  }
  return errors[(firstPoints[curve] + place) * methodCount + static_cast<int>(method)];
}

Remark TableSurvey::remarkOn(int64_t row) const {
  const RowPlace& at = rows[row];
  const auto winner = [&] { return table->curves[at.curve].set.points[at.place].row; };
  switch (at.role) {
    case RowRole::Point:
      return remarkOnPoint(faultsOf(at.curve, at.place));
    case RowRole::Duplicate:
      return {fmt::format("repeats row {}", winner())};
    case RowRole::Launch:
      return remarkOnLaunch(table->curves[at.curve].set, at, faultsOf(at.curve, at.place));
    case RowRole::Conflict:
      return {fmt::format("conflicts with row {}", winner()), Severity::Warning};
    case RowRole::Bad:
      return {std::ranges::lower_bound(table->badRows, row, {}, &BadRow::row)->reason,
              Severity::Error};
    case RowRole::Unmeasured:
      return {"unmeasured", Severity::Warning};
    case RowRole::OffCurve:
      return {"on no curve"};
    case RowRole::Elsewhere:
      break;
  }
  return {};
}

std::optional<int64_t> Survey::tableNamed(std::string_view name) const {
  const Table* table = profile->tableNamed(name);
  return table != nullptr ? std::optional(table - profile->tables.data()) : std::nullopt;
}

Survey surveyOf(const Context& context, std::shared_ptr<const Profile> profile) {
  CurveBatch batch = batchOfCurves(context, *profile);
  const auto faults = HostArray<uint8_t>::copyOf(faultsOfPoints(*profile, batch));
  Survey survey;
  int64_t set = 0;
  for (TableAccuracy& accuracy : measureAccuracy(context, *profile, batch)) {
    const Table& table = *accuracy.table;
    TableSurvey& made = survey.tables.emplace_back(TableSurvey{.table = &table,
                                                               .accuracy = std::move(accuracy),
                                                               .rows = placesOfRows(table),
                                                               .errors = batch.errors(),
                                                               .faults = faults});
    if (table.kind == TableKind::Flat && !table.curves.empty()) {
      made.surface = std::make_shared<const Surface>(context, table);
    }
    for (const int64_t end = set + std::ssize(table.curves); set < end; ++set) {
      made.chosen.push_back(batch.resolved(set, Method::Auto));
      made.firstPoints.push_back(batch.firstPointOf(set));
    }
  }
  survey.profile = std::move(profile);
  return survey;
}

}  // namespace batchscope::profiling
