#include "engine/profiling/loading/pooled_columns.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"
#include "engine/profiling/loading/column_names.h"

namespace batchscope::profiling {
namespace {

/// Returns for each row the first one that has its axes and keys.
std::vector<int64_t> firstRowsOfCases(const formats::Sheet& sheet, const FlatPlan& plan) {
  std::unordered_map<std::string, int64_t> firstOfCase;
  std::vector<int64_t> firsts(sheet.rowCount());
  for (int64_t row = 0; row < sheet.rowCount(); ++row) {
    std::string joined(sheet.cell(row, plan.x));
    for (const size_t key : plan.keys) {
      joined.append(1, '\0').append(sheet.cell(row, key));
    }
    firsts[row] = sheet.damageOf(row) ? row : firstOfCase.try_emplace(joined, row).first->second;
  }
  return firsts;
}

bool countsUp(const std::unordered_set<std::string_view>& values) {
  const size_t first = values.contains("0") ? 0 : 1;
  for (size_t number = first; number < first + values.size(); ++number) {
    if (!values.contains(std::to_string(number))) {
      return false;
    }
  }
  return values.size() > 2;
}

bool looksLikeKey(const formats::Sheet& sheet, size_t column, const std::vector<int64_t>& firsts) {
  std::unordered_set<std::string_view> values;
  bool differs = false;
  for (int64_t row = 0; row < sheet.rowCount(); ++row) {
    values.insert(sheet.cell(row, column));
    differs |= sheet.cell(row, column) != sheet.cell(firsts[row], column);
  }
  const auto isNumber = [](std::string_view cell) {
    return formats::parseGrouped(cell, ',').has_value();
  };
  const auto isFraction = [&](std::string_view cell) {
    return isNumber(cell) && !parseInteger(cell);
  };
  const bool hasOneCase = std::ranges::count(firsts, 0) == sheet.rowCount();
  const bool recurs = 2 * std::ssize(values) <= sheet.rowCount() ||
                      (hasOneCase && std::ranges::none_of(values, isNumber));
  return differs && recurs && std::ranges::none_of(values, isFraction) && !countsUp(values);
}

}  // namespace

std::vector<size_t> pooledColumnsOf(const formats::Sheet& sheet, const FlatPlan& plan) {
  const std::vector<int64_t> firsts = firstRowsOfCases(sheet, plan);
  std::vector<size_t> columns;
  for (size_t column = 0; column < sheet.columns().size(); ++column) {
    const std::string& name = sheet.columns()[column];
    if (column != plan.x && column != plan.y && !isIndexOfPandas(lowerCase(name)) &&
        !namesTime(name) && !namesRate(name) && !namesRepeat(name) &&
        looksLikeKey(sheet, column, firsts)) {
      columns.push_back(column);
    }
  }
  return columns;
}

bool isIndexOfPandas(std::string_view lowerName) {
  return lowerName.empty() || lowerName.starts_with("unnamed:") ||
         lowerName.starts_with("__index_level_");
}

}  // namespace batchscope::profiling
