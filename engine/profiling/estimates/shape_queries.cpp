#include "engine/profiling/estimates/shape_queries.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/formats/arrow/arrow_rows.h"
#include "engine/formats/arrow/parquet_sheet.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/table_building.h"
#include "engine/profiling/loading/table_file.h"

namespace batchscope::profiling {
namespace {

using formats::Sheet;

/// Returns a sheet of one row. Of two values for a column, the later holds.
Sheet sheetOfShape(const std::vector<Assignment>& shape) {
  std::vector<std::string> columns;
  std::vector<std::string> cells;
  for (const auto& [column, value] : shape) {
    const auto place = std::ranges::find(columns, lowerCase(column), lowerCase) - columns.begin();
    columns.resize(std::max<size_t>(columns.size(), place + 1), column);
    cells.resize(columns.size());
    cells[place] = value;
  }
  Sheet sheet(std::move(columns));
  sheet.addRow(cells, 0);
  return sheet;
}

/// Returns the names of all axes, or of all keys, in lower case.
std::set<std::string> columnsOfTables(const Profile& profile, bool ofAxes) {
  std::set<std::string> names;
  for (const Table& table : profile.tables) {
    if (ofAxes) {
      for (const Axis& axis : table.axes) {
        names.insert(lowerCase(axis.name));
      }
    } else {
      std::ranges::transform(table.keyNames, std::inserter(names, names.end()), lowerCase);
    }
  }
  return names;
}

Sheet readQuerySheet(const std::string& path, const Profile& profile, const Settings& settings,
                     Progress& progress) {
  formats::Reading reading = formats::readingWith(settings, progress);
  std::string bytes = formats::readWholeFile(path, *reading.budget);
  if (formats::startsAsParquet(bytes)) {
    return readParquetSheet(formats::inputFromMemory(path, std::move(bytes)), settings, reading);
  }
  const std::string text = textOfTable(std::move(bytes));
  if (trimmed(text).starts_with('{')) {
    fail("is JSON, which latency takes. Give estimate a CSV file with a column for each axis.");
  }
  std::set<std::string> names = columnsOfTables(profile, true);
  names.merge(columnsOfTables(profile, false));
  return {text, [&names](std::string_view name) { return names.contains(std::string(name)); },
          progress};
}

/// Puts the columns of `fixed` before the file's own, and spells the sizes plainly.
Sheet plainSheetOf(const Sheet& file, const Sheet& fixed, const std::set<std::string>& axes) {
  std::vector<std::string> columns = fixed.columns();
  std::vector<size_t> taken;
  std::vector<size_t> sizes;
  for (size_t column = 0; column < file.columns().size(); ++column) {
    if (const std::string& name = file.columns()[column]; !fixed.columnNamed(name)) {
      columns.push_back(name);
      taken.push_back(column);
      sizes.insert(sizes.end(), axes.count(lowerCase(name)), column);
    }
  }
  const formats::SheetNumbers numbers(file, sizes, sizes);
  Sheet plain(columns);
  std::vector<std::string> cells(columns.size());
  for (size_t column = 0; column < fixed.columns().size(); ++column) {
    cells[column] = fixed.cell(0, column);
  }
  for (int64_t row = 0; row < file.rowCount(); ++row) {
    if (const std::optional<std::string> damage = file.damageOf(row)) {
      plain.addDamagedRow(fmt::format("In {}, {}", file.placeOf(row), *damage), file.lineOf(row));
      continue;
    }
    for (size_t place = 0; place < taken.size(); ++place) {
      const std::string_view cell = file.cell(row, taken[place]);
      const bool hasMarks = cell.find_first_of(",.") != std::string_view::npos &&
                            std::ranges::count(sizes, taken[place]) > 0;
      const std::optional<double> size = hasMarks ? numbers.parse(cell) : std::nullopt;
      cells[fixed.columns().size() + place] = size ? fmt::to_string(*size) : std::string(cell);
    }
    plain.addRow(cells, file.lineOf(row));
  }
  return plain;
}

}  // namespace

ShapeQueries::ShapeQueries(const std::vector<Assignment>& shape) : sheet_(sheetOfShape(shape)) {}

ShapeQueries::ShapeQueries(const Profile& profile, const Settings& settings, Progress& progress)
    : ShapeQueries(assignmentsOf(setOption, settings)) {
  if (!settings.has(queriesOption)) {
    return;
  }
  const std::string path = settings.text(queriesOption);
  source_ = path == "-" ? "stdin" : path;
  aboutFile(source_, [&] {
    const Sheet file = readQuerySheet(path, profile, settings, progress);
    if (file.rowCount() == 0) {
      fail("has no query. Its first line names the columns, and each further line is a shape.");
    }
    noteTotals(file, source_, notes_);
    sheet_ = plainSheetOf(file, sheet_, columnsOfTables(profile, true));
  });
}

std::vector<Assignment> ShapeQueries::cellsOf(int64_t query,
                                              const std::vector<std::string>& columns) const {
  std::vector<Assignment> cells;
  for (const std::string& name : columns) {
    if (const std::optional<size_t> column = columnNamed(name);
        column && !cell(query, *column).empty()) {
      cells.emplace_back(name, cell(query, *column));
    }
  }
  return cells;
}

}  // namespace batchscope::profiling
