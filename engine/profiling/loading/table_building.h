#pragma once

// What reading a database's table and reading a flat one share.

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// The rows that --where keeps.
class RowFilter {
 public:
  /// Throws Error for a condition without an equals sign.
  RowFilter(const formats::Sheet& sheet, const Settings& settings);

  bool keeps(int64_t row) const;

  /// Throws Error for a condition on a column that none of the tables has.
  static void requireColumns(const std::vector<Table>& tables, const Settings& settings);

 private:
  const formats::Sheet& sheet_;
  std::vector<std::pair<std::optional<size_t>, std::string>> wanted_;
};

/// Sorts samples into curves by their keys.
class CurveCollector {
 public:
  /// In the order of the rows.
  void add(std::vector<std::string> key, const Sample& sample);

  std::vector<Curve> finish();

 private:
  std::map<std::vector<std::string>, size_t> placeOfKey_;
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
