#include "engine/profiling/loading/table_building.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/profiling/declarations.h"

namespace batchscope::profiling {

std::vector<Assignment> assignmentsOf(const Option& option, const Settings& settings) {
  std::vector<Assignment> assignments;
  for (const std::string& text : settings.texts(option)) {
    const size_t sign = text.find('=');
    if (sign == std::string::npos) {
      fail("{} takes {}, not \"{}\".", option.flag(), option.valueName, text);
    }
    assignments.emplace_back(trimmed(text.substr(0, sign)), trimmed(text.substr(sign + 1)));
  }
  return assignments;
}

std::vector<std::string> dropAbsentConditions(const std::vector<const formats::Sheet*>& sheets,
                                              Settings& settings) {
  std::vector<std::string> absent;
  std::vector<std::string> kept;
  for (const Assignment& condition : assignmentsOf(whereOption, settings)) {
    const auto hasColumn = [&condition](const formats::Sheet* sheet) {
      return sheet->columnNamed(condition.first).has_value();
    };
    if (std::ranges::any_of(sheets, hasColumn)) {
      kept.push_back(condition.first + "=" + condition.second);
    } else {
      absent.push_back(condition.first);
    }
  }
  settings.unset(whereOption);
  if (!kept.empty()) {
    settings.set(whereOption, kept);
  }
  return absent;
}

void noteTotals(const formats::Sheet& sheet, const std::string& file,
                std::vector<std::string>& notes) {
  if (const std::vector<int64_t>& lines = sheet.linesOfTotals(); !lines.empty()) {
    notes.push_back(
        fmt::format("{}: {} left out, {}at line {}.", file,
                    countedWith(std::ssize(lines), "row", "of totals was", "of totals were"),
                    lines.size() > 1 ? "the first " : "", lines.front()));
  }
}

void requireChosenTable(const std::vector<std::string>& names, const Settings& settings) {
  if (settings.has(tableOption) && std::ranges::count(names, settings.text(tableOption)) == 0) {
    fail("has no table {}, which --table names. Its tables are: {}.", settings.text(tableOption),
         listed(names, 24));
  }
}

RowFilter::RowFilter(const formats::Sheet& sheet, const Settings& settings) : sheet_(sheet) {
  for (const auto& [column, text] : assignmentsOf(whereOption, settings)) {
    wanted_.emplace_back(sheet.columnNamed(column), text);
  }
}

bool RowFilter::keeps(int64_t row) const {
  return std::ranges::all_of(wanted_, [&](const auto& wanted) {
    const std::optional<size_t> column = wanted.first;
    return column && sheet_.cell(row, *column) == wanted.second;
  });
}

void CurveCollector::add(const std::vector<std::string>& key, const Sample& sample,
                         const std::array<double, mostAxes>& sizes) {
  joinedKey_.clear();
  for (const std::string& value : key) {
    joinedKey_.append(value).push_back('\0');
  }
  const auto [entry, isNew] = placeOfKey_.try_emplace(joinedKey_, curves_.size());
  if (isNew) {
    curves_.push_back({.key = key, .sizes = sizes});
    samples_.emplace_back();
  }
  samples_[entry->second].push_back(sample);
}

std::vector<Curve> CurveCollector::finish(Repeats repeats) {
  for (size_t place = 0; place < curves_.size(); ++place) {
    curves_[place].set = PointSet(std::move(samples_[place]), repeats);
  }
  return std::move(curves_);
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
