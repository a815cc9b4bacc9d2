#include "engine/profiling/loading/flat_tables.h"

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/row_parser.h"
#include "engine/profiling/loading/table_building.h"
#include "engine/profiling/loading/time_units.h"

namespace batchscope::profiling {
namespace {

using formats::Sheet;

constexpr std::string_view vidurPrefix = "time_stats.";

// Each stage reads all rows again, and each curve's label repeats the names of the columns.
constexpr size_t mostVidurStages = 100;
constexpr size_t longestColumnName = 1000;

/// A plan for reading one table out of the sheet.
struct FlatPlan {
  std::string name;
  size_t x = 0;
  size_t y = 0;
  std::string unit = "ms";
  std::vector<size_t> keys;
  bool sharesRows = false;  ///< If it is set, a row without a time belongs to another table.
};

/// Returns the stage S of a column named time_stats.S.median, or nothing for any other column.
std::optional<std::string> vidurStageOf(const std::string& column) {
  constexpr std::string_view suffix = ".median";
  const std::string lower = lowerCase(column);
  if (!lower.starts_with(vidurPrefix) || !lower.ends_with(suffix) ||
      lower.size() <= vidurPrefix.size() + suffix.size()) {
    return std::nullopt;
  }
  return (column.starts_with(vidurPrefix) ? column : lower)
      .substr(vidurPrefix.size(), lower.size() - vidurPrefix.size() - suffix.size());
}

size_t columnFor(const Sheet& sheet, const Option& option, std::string_view name) {
  const std::optional<size_t> column = sheet.columnNamed(name);
  if (!column) {
    fail("has no column {}, which {} names. Its columns are: {}.", name, option.flag(),
         listed(sheet.columns(), 24));
  }
  return *column;
}

size_t axisOf(const Sheet& sheet, const Settings& settings, const std::vector<std::string>& usual) {
  if (settings.has(xOption)) {
    return columnFor(sheet, xOption, settings.text(xOption));
  }
  for (const std::string& name : usual) {
    if (const std::optional<size_t> column = sheet.columnNamed(name)) {
      return *column;
    }
  }
  fail("has none of the columns {} to draw its curves along. Name one with --x.", listed(usual));
}

/// Makes a key of each column that is no measurement. A column without a name is passed over, since
/// it is the index that pandas writes.
void addOtherColumnsAsKeys(FlatPlan& plan, const Sheet& sheet,
                           bool (*isMeasurement)(std::string_view lowerName)) {
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const std::string name = lowerCase(sheet.columns()[column]);
    if (column != plan.x && column != plan.y && !name.empty() && !name.starts_with("unnamed:") &&
        !isMeasurement(name)) {
      plan.keys.push_back(column);
    }
  }
}

/// Returns the unit that a column of units gives, or an empty text. Throws Error if it gives two.
std::string_view unitInCells(const Sheet& sheet, size_t column) {
  std::string_view unit;
  for (int64_t row = 0; row < sheet.rowCount(); ++row) {
    const bool isAsAbove = row > 0 && sheet.cell(row, column) == sheet.cell(row - 1, column);
    const std::string_view own = isAsAbove ? "" : unitStatedIn(sheet.cell(row, column));
    if (!own.empty() && !unit.empty() && own != unit) {
      fail(
          "has times in {} and in {} (line {}), going by the column {}. Save them in one unit, or "
          "choose one with --where and --unit.",
          unit, own, sheet.lineOf(row), sheet.columns()[column]);
    }
    unit = own.empty() ? unit : own;
  }
  return unit;
}

/// Returns the unit that the name of a column gives, else a row of units below the header, else a
/// column of units, else "us". Throws Error for a column of rates.
std::string_view unitOfTimes(const Sheet& sheet, size_t column) {
  const std::string& name = sheet.columns()[column];
  if (namesRate(name)) {
    fail(
        "has a rate in the column {}, and --y takes times. Name a column of times, or give --unit "
        "if this is one.",
        name);
  }
  std::string_view unit = unitStatedIn(name);
  if (unit.empty() && sheet.rowCount() > 0 &&
      sheet.cell(0, column).find_first_of("0123456789") == std::string_view::npos) {
    unit = unitStatedIn(sheet.cell(0, column));
  }
  for (const char* ofUnits : {"unit", "time_unit"}) {
    if (const std::optional<size_t> units = sheet.columnNamed(ofUnits); units && unit.empty()) {
      unit = unitInCells(sheet, *units);
    }
  }
  return unit.empty() ? "us" : unit;
}

FlatPlan tidyPlan(const std::string& stem, const Sheet& sheet, const Settings& settings) {
  FlatPlan plan{stem, axisOf(sheet, settings, {}),
                columnFor(sheet, yOption, settings.text(yOption))};
  plan.unit = settings.has(unitOption) ? settings.text(unitOption)
                                       : std::string(unitOfTimes(sheet, plan.y));
  const std::string groups = settings.text(groupOption);
  for (const std::string_view name : splitAtAny(groups, ",")) {
    plan.keys.push_back(columnFor(sheet, groupOption, trimmed(name)));
  }
  return plan;
}

FlatPlan aiconfiguratorPlan(const std::string& stem, const Sheet& sheet, const Settings& settings) {
  std::vector<std::string> axes{"m", "message_size", "num_tokens", "step", "isl"};
  const std::string_view op =
      sheet.rowCount() > 0 ? sheet.cell(0, columnFor(sheet, xOption, "op_name")) : "";
  if (op.find("generation") == std::string_view::npos) {
    std::erase(axes, "step");
  }
  FlatPlan plan{stem, axisOf(sheet, settings, axes), columnFor(sheet, yOption, "latency")};
  addOtherColumnsAsKeys(
      plan, sheet, [](std::string_view name) { return name == "power" || name == "power_limit"; });
  return plan;
}

std::vector<FlatPlan> vidurPlans(const Sheet& sheet, const Settings& settings) {
  std::vector<FlatPlan> plans;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const std::optional<std::string> stage = vidurStageOf(sheet.columns()[column]);
    if (stage && std::ranges::count(plans, *stage, &FlatPlan::name) == 0) {
      if (plans.size() == mostVidurStages) {
        failPastLimit(
            "has more than {} columns named time_stats.S.median. Name one with --y, and its axis "
            "with --x.",
            mostVidurStages);
      }
      const char* last = *stage == "attn_prefill" ? "prefill_chunk_size" : "kv_cache_size";
      FlatPlan& plan =
          plans.emplace_back(FlatPlan{.name = *stage,
                                      .x = axisOf(sheet, settings, {"num_tokens", "size", last}),
                                      .y = column,
                                      .sharesRows = true});
      addOtherColumnsAsKeys(plan, sheet,
                            [](std::string_view name) { return name.starts_with(vidurPrefix); });
    }
  }
  std::ranges::sort(plans, {}, &FlatPlan::name);
  return plans;
}

std::vector<FlatPlan> plansFor(const std::string& stem, const Sheet& sheet,
                               const Settings& settings) {
  const Layout layout = layoutOf(sheet, settings);
  if (layout == Layout::Vidur) {
    return vidurPlans(sheet, settings);
  }
  return {layout == Layout::Tidy ? tidyPlan(stem, sheet, settings)
                                 : aiconfiguratorPlan(stem, sheet, settings)};
}

void requireShortColumnNames(const Sheet& sheet) {
  for (const std::string& name : sheet.columns()) {
    if (name.size() > longestColumnName) {
      failPastLimit("has a column name of more than {} bytes, which starts \"{:.40}\". Shorten it.",
                    longestColumnName, name);
    }
  }
}

Table describeFlatTable(const FlatPlan& plan, const std::shared_ptr<const Sheet>& sheet) {
  Table table{.name = plan.name,
              .xName = sheet->columns()[plan.x],
              .sheet = sheet,
              .columns = {plan.x, plan.y}};
  for (const size_t column : plan.keys) {
    table.keyNames.push_back(sheet->columns()[column]);
  }
  for (size_t column = 0; column < sheet->columns().size(); ++column) {
    const std::string name = lowerCase(sheet->columns()[column]);
    const bool isOfOtherStage =
        plan.sharesRows && name.starts_with(vidurPrefix) &&
        !name.starts_with(fmt::format("{}{}.", vidurPrefix, lowerCase(plan.name)));
    if (column != plan.x && column != plan.y && !isOfOtherStage) {
      table.columns.push_back(column);
    }
  }
  return table;
}

void readFlatRows(Table& table, const FlatPlan& plan, const formats::SheetNumbers& numbers,
                  const Settings& settings) {
  const Sheet& sheet = *table.sheet;
  CurveCollector curves;
  readRows(table, settings, [&](int64_t row) {
    const double x = numbers.parse(sheet.cell(row, plan.x)).value_or(-1);
    const std::string_view time = sheet.cell(row, plan.y);
    const double y = time.empty() ? 0 : inMicroseconds(numbers.parse(time).value_or(-1), plan.unit);
    if (x < 0) {
      rejectCell(sheet, row, plan.x, "a number of 0 or more");
    }
    if (y < 0 || std::isinf(y)) {
      rejectCell(sheet, row, plan.y, "a time of 0 or more");
    }
    if (y > 0) {
      std::vector<std::string> key;
      key.reserve(plan.keys.size());
      for (const size_t column : plan.keys) {
        key.emplace_back(sheet.cell(row, column));
      }
      curves.add(std::move(key), {std::abs(x), y, row});
    } else if (!plan.sharesRows) {
      table.unmeasuredRows.push_back(row);
    }
  });
  table.setCurves(curves.finish());
}

}  // namespace

bool isFlatHeaderCell(std::string_view name, const Settings& settings) {
  const auto isNamedBy = [&](const Option& option) {
    return settings.has(option) && lowerCase(settings.text(option)) == name;
  };
  return name == "op_name" || name.starts_with(vidurPrefix) || isDurationColumn(name) ||
         isNamedBy(xOption) || isNamedBy(yOption);
}

Layout layoutOf(const Sheet& sheet, const Settings& settings) {
  if (settings.has(xOption) && settings.has(yOption)) {
    return Layout::Tidy;
  }
  if (sheet.columnNamed("op_name") && sheet.columnNamed("latency")) {
    return Layout::Aiconfigurator;
  }
  const auto isStage = [](const std::string& column) { return vidurStageOf(column).has_value(); };
  return std::ranges::any_of(sheet.columns(), isStage) ? Layout::Vidur : Layout::Unknown;
}

void requireChosenTable(const std::vector<std::string>& names, const Settings& settings) {
  if (settings.has(tableOption) && std::ranges::count(names, settings.text(tableOption)) == 0) {
    fail("has no table {}, which --table names. Its tables are: {}.", settings.text(tableOption),
         listed(names, 24));
  }
}

std::vector<Table> readFlatTables(const std::string& stem,
                                  const std::shared_ptr<const Sheet>& sheet,
                                  const Settings& settings, Progress& progress) {
  requireShortColumnNames(*sheet);
  const std::vector<FlatPlan> plans = plansFor(stem, *sheet, settings);
  std::vector<std::string> names;
  std::vector<size_t> numberColumns;
  std::vector<size_t> axes;
  for (const FlatPlan& plan : plans) {
    names.push_back(plan.name);
    numberColumns.insert(numberColumns.end(), {plan.y, plan.x});
    axes.push_back(plan.x);
  }
  requireChosenTable(names, settings);

  const formats::SheetNumbers numbers(*sheet, numberColumns, axes);
  std::vector<Table> tables;
  for (const FlatPlan& plan : plans) {
    progress.report("Reading tables",
                    static_cast<double>(tables.size()) / static_cast<double>(plans.size()));
    if (!settings.has(tableOption) || plan.name == settings.text(tableOption)) {
      readFlatRows(tables.emplace_back(describeFlatTable(plan, sheet)), plan, numbers, settings);
    }
  }
  return tables;
}

}  // namespace batchscope::profiling
