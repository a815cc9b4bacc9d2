#include "engine/profiling/loading/table_building.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/profiling/declarations.h"

namespace batchscope::profiling {
namespace {

std::vector<std::pair<std::string, std::string>> conditionsOf(const Settings& settings) {
  std::vector<std::pair<std::string, std::string>> conditions;
  for (const std::string& text : settings.texts(whereOption)) {
    const size_t sign = text.find('=');
    if (sign == std::string::npos) {
      fail("--where takes COLUMN=TEXT, not \"{}\".", text);
    }
    conditions.emplace_back(trimmed(text.substr(0, sign)), trimmed(text.substr(sign + 1)));
  }
  return conditions;
}

}  // namespace

RowFilter::RowFilter(const formats::Sheet& sheet, const Settings& settings) : sheet_(sheet) {
  for (const auto& [column, text] : conditionsOf(settings)) {
    wanted_.emplace_back(sheet.columnNamed(column), text);
  }
}

bool RowFilter::keeps(int64_t row) const {
  return std::ranges::all_of(wanted_, [&](const auto& wanted) {
    const std::optional<size_t> column = wanted.first;
    return column && sheet_.cell(row, *column) == wanted.second;
  });
}

void RowFilter::requireColumns(const std::vector<Table>& tables, const Settings& settings) {
  for (const auto& condition : conditionsOf(settings)) {
    const auto hasColumn = [&condition](const Table& table) {
      return table.sheet && table.sheet->columnNamed(condition.first);
    };
    if (std::ranges::none_of(tables, hasColumn)) {
      const auto readable =
          std::ranges::find_if(tables, [](const Table& table) { return table.sheet != nullptr; });
      fail("has no column {}, which --where names.{}", condition.first,
           readable == tables.end() ? ""
                                    : fmt::format(" Those of {} are: {}.", readable->name,
                                                  listed(readable->sheet->columns(), 24)));
    }
  }
}

void CurveCollector::add(std::vector<std::string> key, const Sample& sample) {
  const auto [entry, isNew] = placeOfKey_.try_emplace(std::move(key), samples_.size());
  (isNew ? samples_.emplace_back() : samples_[entry->second]).push_back(sample);
}

std::vector<Curve> CurveCollector::finish() {
  std::vector<Curve> curves(samples_.size());
  for (const auto& [key, place] : placeOfKey_) {
    curves[place] = {key, PointSet(std::move(samples_[place]))};
  }
  return curves;
}

void rejectCell(const formats::Sheet& sheet, int64_t row, size_t column,
                std::string_view expected) {
  constexpr size_t mostShown = 60;
  const std::string_view cell = sheet.cell(row, column);
  const std::string seen = fmt::format("\"{}{}\"", repairUtf8(cell.substr(0, mostShown)),
                                       cell.size() > mostShown ? "…" : "");
  throw RowProblem{fmt::format("its {} is {}, where {} belongs", sheet.columns()[column],
                               cell.empty() ? "blank" : seen, expected)};
}

void readRows(Table& table, const Settings& settings, const std::function<void(int64_t)>& read) {
  const formats::Sheet& sheet = *table.sheet;
  const RowFilter filter(sheet, settings);
  for (int64_t row = 0; row < sheet.rowCount(); ++row) {
    if (!filter.keeps(row)) {
      continue;
    }
    if (std::optional<std::string> damage = sheet.damageOf(row)) {
      table.badRows.push_back({row, std::move(*damage)});
      continue;
    }
    try {
      read(row);
    } catch (const RowProblem& problem) {
      table.badRows.push_back({row, problem.reason});
    }
  }
}

}  // namespace batchscope::profiling
