#pragma once

// What reading a database's table and reading a flat one share.

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// Reads the values of --where or --set. Throws Error for one without an equals sign.
std::vector<Assignment> assignmentsOf(const Option& option, const Settings& settings);

/// Takes the conditions on columns that none of the sheets has out of `settings`, and returns those
/// columns.
std::vector<std::string> dropAbsentConditions(const std::vector<const formats::Sheet*>& sheets,
                                              Settings& settings);

/// Notes the rows of totals that a sheet has left out.
void noteTotals(const formats::Sheet& sheet, const std::string& file,
                std::vector<std::string>& notes);

/// Throws Error unless --table is absent or one of `names`.
void requireChosenTable(const std::vector<std::string>& names, const Settings& settings);

/// The rows that --where keeps.
class RowFilter {
 public:
  /// Throws Error for a condition without an equals sign.
  RowFilter(const formats::Sheet& sheet, const Settings& settings);

  bool keeps(int64_t row) const;

 private:
  const formats::Sheet& sheet_;
  std::vector<std::pair<std::optional<size_t>, std::string>> wanted_;
};

/// Sorts samples into curves by their keys.
class CurveCollector {
 public:
  /// Takes the samples in the order of their rows.
  void add(const std::vector<std::string>& key, const Sample& sample,
           const std::array<double, mostAxes>& sizes = {});

  std::vector<Curve> finish(Repeats repeats = Repeats::Earliest);

 private:
  std::string joinedKey_;
  std::unordered_map<std::string, size_t> placeOfKey_;
  std::vector<Curve> curves_;
  std::vector<std::vector<Sample>> samples_;
};

/// Thrown by a row's parser, and caught by the loop over the rows.
struct RowProblem {
  std::string reason;
};

[[noreturn]] void rejectCell(const formats::Sheet& sheet, int64_t row, size_t column,
                             std::string_view expected);

/// Calls `read(row)` for each row that --where keeps, and notes those that it rejects as bad.
void readRows(Table& table, const Settings& settings, const std::function<void(int64_t)>& read);

}  // namespace batchscope::profiling
