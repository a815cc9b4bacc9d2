#include "engine/profiling/loading/flat_tables.h"

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/column_names.h"
#include "engine/profiling/loading/table_building.h"

namespace batchscope::profiling {
namespace {

using formats::Sheet;

/// Each curve's label repeats the names of the columns, so their length is limited.
constexpr size_t longestColumnName = 1000;

void requireShortColumnNames(const Sheet& sheet) {
  for (const std::string& name : sheet.columns()) {
    if (name.size() > longestColumnName) {
      failPastLimit("has a column name of more than {} bytes, which starts \"{:.40}\". Shorten it.",
                    longestColumnName, name);
    }
  }
}

/// Returns whether a column holds the figures of another stage of a Vidur table.
bool isOfOtherStage(const std::string& column, const FlatPlan& plan) {
  const std::string name = lowerCase(column);
  return plan.layout == Layout::Vidur && name.starts_with("time_stats.") &&
         !name.starts_with(fmt::format("time_stats.{}.", lowerCase(plan.name)));
}

Table describeFlatTable(const FlatPlan& plan, const std::shared_ptr<const Sheet>& sheet) {
  Table table{.name = plan.name,
              .layout = plan.layout,
              .isPart = plan.isPart,
              .xName = sheet->columns()[plan.x],
              .sheet = sheet,
              .columns = {plan.x, plan.y},
              .pooledColumns = plan.pooled};
  for (const size_t column : plan.keys) {
    table.keyNames.push_back(sheet->columns()[column]);
  }
  for (const size_t column : plan.axes) {
    Axis& axis = table.axes.emplace_back(Axis{sheet->columns()[column]});
    if (column != plan.x) {
      axis.key = std::ranges::find(plan.keys, column) - plan.keys.begin();
    }
  }
  for (size_t column = 0; column < sheet->columns().size(); ++column) {
    if (column != plan.x && column != plan.y && !isOfOtherStage(sheet->columns()[column], plan)) {
      table.columns.push_back(column);
    }
  }
  return table;
}

/// Returns whether a table should report a row for which it has no time. Vidur's stages never do,
/// and a part leaves that to its whole. Others that share their rows do if none of them has a time.
bool missesTimeOfRow(const FlatPlan& plan, const std::vector<FlatPlan>& plans, const Sheet& sheet,
                     const formats::SheetNumbers& numbers, int64_t row) {
  const auto lacksTime = [&](const FlatPlan& each) {
    const std::string_view time = sheet.cell(row, each.y);
    return time.empty() || numbers.parse(time) == 0.0;
  };
  return !plan.sharesRows ||
         (plan.layout != Layout::Vidur && !plan.isPart && std::ranges::all_of(plans, lacksTime));
}

void readFlatRows(Table& table, const FlatPlan& plan, const std::vector<FlatPlan>& plans,
                  const formats::SheetNumbers& numbers, const Settings& settings) {
  const Sheet& sheet = *table.sheet;
  const auto sizeIn = [&](int64_t row, size_t column) {
    const double size = numbers.parse(sheet.cell(row, column)).value_or(-1);
    if (size < 0) {
      rejectCell(sheet, row, column, "a number of 0 or more");
    }
    return std::abs(size);
  };
  CurveCollector curves;
  std::vector<std::string> key(plan.keys.size());
  readRows(table, settings, [&](int64_t row) {
    const double x = sizeIn(row, plan.x);
    std::array<double, mostAxes> sizes{};
    for (size_t axis = 0; axis < plan.axes.size(); ++axis) {
      sizes.at(axis) = plan.axes[axis] == plan.x ? 0 : sizeIn(row, plan.axes[axis]);
    }
    const std::string_view time = sheet.cell(row, plan.y);
    const double y = time.empty() ? 0 : inMicroseconds(numbers.parse(time).value_or(-1), plan.unit);
    if (y < 0 || std::isinf(y)) {
      rejectCell(sheet, row, plan.y, "a time of 0 or more");
    }
    if (y > 0) {
      for (size_t place = 0; place < key.size(); ++place) {
        key[place] = sheet.cell(row, plan.keys[place]);
      }
      curves.add(key, {x, y, row}, sizes);
    } else if (missesTimeOfRow(plan, plans, sheet, numbers, row)) {
      table.unmeasuredRows.push_back(row);
    }
  });
  table.setCurves(curves.finish(plan.repeats));
}

}  // namespace

std::vector<Table> readFlatTables(const std::shared_ptr<const Sheet>& sheet,
                                  const std::vector<FlatPlan>& plans, const Settings& settings,
                                  Progress& progress) {
  requireShortColumnNames(*sheet);
  std::vector<size_t> numberColumns;
  std::vector<size_t> axes;
  for (const FlatPlan& plan : plans) {
    numberColumns.push_back(plan.y);
    std::ranges::copy_if(plan.axes, std::back_inserter(axes),
                         [&axes](size_t axis) { return std::ranges::count(axes, axis) == 0; });
  }
  numberColumns.insert(numberColumns.end(), axes.begin(), axes.end());
  const formats::SheetNumbers numbers(*sheet, numberColumns, axes);

  std::vector<Table> tables;
  for (const FlatPlan& plan : plans) {
    progress.report("Reading tables",
                    static_cast<double>(tables.size()) / static_cast<double>(plans.size()));
    if (!settings.has(tableOption) || plan.name == settings.text(tableOption)) {
      readFlatRows(tables.emplace_back(describeFlatTable(plan, sheet)), plan, plans, numbers,
                   settings);
    }
  }
  return tables;
}

}  // namespace batchscope::profiling
