#include "engine/profiling/loading/flat_plans.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/column_names.h"
#include "engine/profiling/loading/pooled_columns.h"
#include "engine/profiling/loading/row_parser.h"

namespace batchscope::profiling {
namespace {

using formats::Sheet;

constexpr std::string_view vidurPrefix = "time_stats.";

/// All rows are read again for each column of times, so the number of those columns is limited.
constexpr size_t mostTimeColumns = 100;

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

/// Returns the columns that --x or --y lists. A column's own name may have a comma in it.
std::vector<size_t> columnsListedBy(const Option& option, const Sheet& sheet,
                                    const Settings& settings) {
  const std::string text = settings.text(option);
  if (const std::optional<size_t> column = sheet.columnNamed(text); column && !text.empty()) {
    return {*column};
  }
  std::vector<size_t> columns;
  for (const std::string_view name : splitAtAny(text, ",")) {
    const size_t column = columnFor(sheet, option, trimmed(name));
    if (std::ranges::count(columns, column) == 0) {
      columns.push_back(column);
    }
  }
  if (columns.empty() && settings.has(option)) {
    fail("has no column {}, which {} names.", text, option.flag());
  }
  return columns;
}

template <class Test>
bool anySoundCellOf(const Sheet& sheet, size_t column, const Test& test) {
  for (int64_t row = 0; row < sheet.rowCount(); ++row) {
    if (test(sheet.cell(row, column)) && !sheet.damageOf(row)) {
      return true;
    }
  }
  return false;
}

size_t usualXOf(const Sheet& sheet, const std::vector<std::string>& usual) {
  std::optional<size_t> first;
  for (const std::string& name : usual) {
    const std::optional<size_t> column = sheet.columnNamed(name);
    const auto differsFromFirst = [&](std::string_view cell) {
      return cell != sheet.cell(0, column.value_or(0));
    };
    if (column && anySoundCellOf(sheet, *column, differsFromFirst)) {
      return *column;
    }
    first = first ? first : column;
  }
  if (!first) {
    fail("has none of the columns {} to draw its curves along. Name one with --x.", listed(usual));
  }
  return *first;
}

/// Returns whether a column can be an axis. One that some rows leave blank cannot, and stays a key.
bool holdsSizes(const Sheet& sheet, size_t column) {
  return anySoundCellOf(sheet, column, formats::startsWithDigit) &&
         !anySoundCellOf(sheet, column, [](std::string_view cell) { return cell.empty(); });
}

/// Makes a key of each axis but x, and of each other column that `isLeftOut` does not name.
template <class Test>
void addOtherColumnsAsKeys(FlatPlan& plan, const Sheet& sheet, const Test& isLeftOut) {
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const std::string name = lowerCase(sheet.columns()[column]);
    const bool isKey =
        std::ranges::count(plan.axes, column) > 0 || (!isIndexOfPandas(name) && !isLeftOut(name));
    if (isKey && column != plan.x && column != plan.y) {
      plan.keys.push_back(column);
    }
  }
}

/// In a column of units, even a bare min or h is one.
std::string_view unitInCell(std::string_view cell) {
  return cell == "min" || cell == "h" ? cell : unitStatedIn(cell);
}

/// Returns the unit that a column of units gives, or an empty text. Throws Error if it gives two.
std::string_view unitInCells(const Sheet& sheet, size_t column) {
  std::string_view unit;
  for (int64_t row = 0; row < sheet.rowCount(); ++row) {
    const bool isAsAbove = row > 0 && sheet.cell(row, column) == sheet.cell(row - 1, column);
    const std::string_view own = isAsAbove ? "" : unitInCell(sheet.cell(row, column));
    if (!own.empty() && !unit.empty() && own != unit) {
      fail(
          "has times in {} and in {} ({}), going by the column {}. Save them in one unit, or "
          "choose one with --where and --unit.",
          unit, own, sheet.placeOf(row), sheet.columns()[column]);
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

void requireFewTimeColumns(size_t count) {
  if (count > mostTimeColumns) {
    failPastLimit("has more than {} columns of times. Name one with --y, and its axis with --x.",
                  mostTimeColumns);
  }
}

std::vector<size_t> columnsNamedAsTimes(const Sheet& sheet) {
  std::vector<size_t> columns;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    if (namesTime(sheet.columns()[column]) &&
        sheet.columnNamed(sheet.columns()[column]) == column) {
      columns.push_back(column);
    }
  }
  return columns;
}

std::vector<FlatPlan> tidyPlans(const std::string& stem, const Sheet& sheet,
                                const Settings& settings) {
  FlatPlan common;
  chooseAxes(common, sheet, settings, {}, {});
  const std::string groups = settings.text(groupOption);
  for (const std::string_view name : splitAtAny(groups, ",")) {
    common.keys.push_back(columnFor(sheet, groupOption, trimmed(name)));
  }
  for (const size_t axis : common.axes) {
    if (axis != common.x && std::ranges::count(common.keys, axis) == 0) {
      common.keys.push_back(axis);
    }
  }

  std::vector<size_t> times = columnsListedBy(yOption, sheet, settings);
  if (times.empty()) {
    times = columnsNamedAsTimes(sheet);
    std::erase_if(times, [&common](size_t column) {
      return column == common.x || std::ranges::count(common.keys, column) > 0;
    });
  }
  if (times.empty()) {
    fail("has no column of times besides those of --x and --group. Name one with --y.");
  }
  requireFewTimeColumns(times.size());
  common.y = times.front();
  common.pooled = pooledColumnsOf(sheet, common);
  std::erase_if(common.pooled,
                [&times](size_t column) { return std::ranges::count(times, column) > 0; });
  // A user who names the times or the keys has said which columns count.
  if (!settings.has(yOption) && !settings.has(groupOption)) {
    common.keys.insert(common.keys.begin(), common.pooled.begin(), common.pooled.end());
    common.pooled.clear();
  }
  common.repeats = common.pooled.empty() ? Repeats::Median : Repeats::Mixed;
  std::vector<FlatPlan> plans;
  for (const size_t column : times) {
    FlatPlan& plan = plans.emplace_back(common);
    plan.name = times.size() > 1 ? sheet.columns()[column] : stem;
    plan.y = column;
    plan.unit = settings.has(unitOption) ? settings.text(unitOption)
                                         : std::string(unitOfTimes(sheet, column));
    plan.sharesRows = times.size() > 1;
  }
  return plans;
}

/// Returns the columns of an aiconfigurator table that hold times: `latency`, and those that name
/// their unit.
std::vector<size_t> aiconfiguratorTimes(const Sheet& sheet) {
  std::vector<size_t> columns = columnsNamedAsTimes(sheet);
  const std::optional<size_t> latency = sheet.columnNamed("latency");
  std::erase_if(columns, [&](size_t column) {
    return column != latency && unitStatedIn(sheet.columns()[column]).empty();
  });
  // A capital within the name splits it into other words, which name no time.
  if (latency && std::ranges::count(columns, *latency) == 0) {
    columns.insert(columns.begin(), *latency);
  }
  return columns;
}

std::vector<FlatPlan> aiconfiguratorPlans(const std::string& stem, const Sheet& sheet,
                                          const Settings& settings) {
  std::vector<std::string> xs{"m", "message_size", "num_tokens", "num_token", "step", "isl"};
  std::vector<std::string> axes{"moe_tp_size", "moe_ep_size", "num_heads",   "n",    "k",
                                "batch_size",  "isl",         "seq_len",     "step", "m",
                                "num_tokens",  "num_token",   "message_size"};
  // These follow from the axes. As keys, they would make a curve of each row.
  std::vector<std::string> followers{"dp_num_tokens", "rank0_num_tokens", "global_num_tokens"};
  if (sheet.columnNamed("batch_size") && sheet.columnNamed("seq_len")) {
    std::ranges::replace(xs, "num_tokens", "seq_len");
    std::erase(axes, "num_tokens");
    followers.emplace_back("num_tokens");
  }
  const std::string_view op =
      sheet.rowCount() > 0 ? sheet.cell(0, columnFor(sheet, xOption, "op_name")) : "";
  if (op.find("generation") == std::string_view::npos) {
    std::erase(xs, "step");
  }

  const std::vector<size_t> times = aiconfiguratorTimes(sheet);
  requireFewTimeColumns(times.size());
  FlatPlan common{.layout = Layout::Aiconfigurator, .y = times.front()};
  chooseAxes(common, sheet, settings, xs, axes);
  addOtherColumnsAsKeys(common, sheet, [&](const std::string& name) {
    return name == "power" || name == "power_limit" || namesRate(name) ||
           std::ranges::count(followers, name) > 0 ||
           std::ranges::count(times, sheet.columnNamed(name)) > 0;
  });
  std::vector<FlatPlan> plans;
  for (const size_t column : times) {
    FlatPlan& plan = plans.emplace_back(common);
    const bool isLatency = column == sheet.columnNamed("latency");
    plan.sharesRows = !isLatency && times.size() > 1;
    plan.isPart = !isLatency && sheet.columnNamed("latency");
    plan.name = plan.sharesRows ? sheet.columns()[column] : stem;
    plan.y = column;
    plan.unit = isLatency ? "ms" : unitInName(sheet.columns()[column]);
  }
  return plans;
}

std::vector<FlatPlan> vidurPlans(const Sheet& sheet, const Settings& settings) {
  std::vector<FlatPlan> plans;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const std::optional<std::string> stage = vidurStageOf(sheet.columns()[column]);
    if (stage && std::ranges::count(plans, *stage, &FlatPlan::name) == 0) {
      requireFewTimeColumns(plans.size() + 1);
      FlatPlan& plan = plans.emplace_back(
          FlatPlan{.name = *stage, .layout = Layout::Vidur, .y = column, .sharesRows = true});
      const char* last = *stage == "attn_prefill" ? "prefill_chunk_size" : "kv_cache_size";
      chooseAxes(plan, sheet, settings, {"num_tokens", "size", last},
                 {"batch_size", "prefill_chunk_size", "kv_cache_size", "num_tokens", "size"});
      addOtherColumnsAsKeys(plan, sheet,
                            [](std::string_view name) { return name.starts_with(vidurPrefix); });
    }
  }
  return plans;
}

}  // namespace

bool isFlatHeaderCell(std::string_view name, const Settings& settings) {
  const auto isNamedBy = [&](const Option& option) {
    const std::string names = lowerCase(settings.text(option));
    return settings.has(option) &&
           (names == name || std::ranges::count(splitAtAny(names, ","), name, trimmed) > 0);
  };
  return name == "op_name" || name.starts_with(vidurPrefix) || isDurationColumn(name) ||
         isNamedBy(xOption) || isNamedBy(yOption);
}

Layout layoutOf(const Sheet& sheet, const Settings& settings) {
  if (settings.has(xOption) && settings.has(yOption)) {
    return Layout::Tidy;
  }
  // A few of aiconfigurator's tables have other names for their times.
  if (sheet.columnNamed("op_name") &&
      (sheet.columnNamed("latency") ||
       (sheet.columnNamed("kernel_source") && !aiconfiguratorTimes(sheet).empty()))) {
    return Layout::Aiconfigurator;
  }
  const auto isStage = [](const std::string& column) { return vidurStageOf(column).has_value(); };
  if (std::ranges::any_of(sheet.columns(), isStage)) {
    return Layout::Vidur;
  }
  return settings.has(xOption) && std::ranges::any_of(sheet.columns(), namesTime) ? Layout::Tidy
                                                                                  : Layout::Unknown;
}

std::vector<FlatPlan> plansFor(const std::string& stem, const Sheet& sheet,
                               const Settings& settings) {
  const Layout layout = layoutOf(sheet, settings);
  if (layout == Layout::Vidur) {
    return vidurPlans(sheet, settings);
  }
  return layout == Layout::Tidy ? tidyPlans(stem, sheet, settings)
                                : aiconfiguratorPlans(stem, sheet, settings);
}

void chooseAxes(FlatPlan& plan, const Sheet& sheet, const Settings& settings,
                const std::vector<std::string>& usualXs, const std::vector<std::string>& axes) {
  const std::vector<size_t> named = columnsListedBy(xOption, sheet, settings);
  if (named.size() > mostAxes) {
    failPastLimit("cannot have the {} axes that --x names. A table may have {}.", named.size(),
                  mostAxes);
  }
  plan.x = named.empty() ? usualXOf(sheet, usualXs) : named.front();
  if (named.size() > 1) {
    plan.axes.assign(named.begin() + 1, named.end());
  } else {
    for (const std::string& name : axes) {
      const std::optional<size_t> column = sheet.columnNamed(name);
      const bool hasRoom =
          std::ssize(plan.axes) - std::ranges::count(plan.axes, plan.x) < mostAxes - 1;
      if (column && (*column == plan.x || (hasRoom && holdsSizes(sheet, *column)))) {
        plan.axes.push_back(*column);
      }
    }
  }
  if (std::ranges::count(plan.axes, plan.x) == 0) {
    plan.axes.push_back(plan.x);
  }
}

}  // namespace batchscope::profiling
