#pragma once

// Reads and writes CSV, as programs write it and as spreadsheets save it again.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/progress.h"

namespace batchscope::formats {

/// A header and rows of trimmed cells. Title lines, rows of empty cells and rows of totals are
/// gone.
class Sheet {
 public:
  /// Says of a cell, in lower case, whether it shows its line to be the header.
  using HeaderTest = std::function<bool(std::string_view name)>;

  /// The header is the first line that has two or more cells and passes the test, when split at
  /// commas, semicolons or tabs. Without such a line it is the first. Throws LimitError for more
  /// columns than a spreadsheet has.
  Sheet(std::string_view text, const HeaderTest& isHeaderCell, Progress& progress);

  /// Reads a table whose first line is a row like the others. Its columns are named 1, 2 and so on.
  static Sheet withoutHeader(std::string_view text, Progress& progress);

  /// Starts a table that is no CSV. Its reader adds the rows.
  explicit Sheet(std::vector<std::string> columns) : columns_(std::move(columns)) {}

  /// `line` is 0 in a file that has no lines.
  void addRow(std::span<const std::string> cells, int64_t line);

  /// Adds a row that could not be read. `reason` completes "the row cannot be read: ...".
  void addDamagedRow(std::string reason, int64_t line);

  const std::vector<std::string>& columns() const { return columns_; }

  /// Returns the column of exactly that name, or else the first that has it in another letter case.
  std::optional<size_t> columnNamed(std::string_view name) const;

  int64_t rowCount() const { return std::ssize(rows_); }

  /// Counts the cells of a row that stand under a column.
  size_t cellCountOf(int64_t row) const { return std::min(rows_[row].cellCount, columns_.size()); }

  /// Returns a cell, which is empty past the end of a short row.
  std::string_view cell(int64_t row, size_t column) const;

  /// Returns why the row's cells cannot be assigned to their columns, or nothing for a sound row.
  std::optional<std::string> damageOf(int64_t row) const;

  /// Where the row starts in the file, counted from 1. It is 0 in a file that has no lines.
  int64_t lineOf(int64_t row) const { return rows_[row].line; }

  /// Returns a text such as "line 7", or "row 5" in a file that has no lines.
  std::string placeOf(int64_t row) const;

  /// Returns the lines of the rows that were left out as totals of the others.
  const std::vector<int64_t>& linesOfTotals() const { return linesOfTotals_; }

  char separator() const { return separator_; }

 private:
  struct Row {
    size_t firstCell = 0;
    size_t cellCount = 0;
    int64_t line = 0;
    bool hasOpenQuote = false;
  };

  Sheet() = default;

  void read(std::string_view text, const HeaderTest& isHeaderCell, bool hasHeader,
            Progress& progress);
  void dropTotals();

  char separator_ = ',';
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
  std::vector<int64_t> linesOfTotals_;
  std::map<int64_t, std::string> damageOfRow_;
  std::string letters_;  ///< It holds the text of all cells, end to end.
  std::vector<size_t> cellStarts_{0};
};

/// Adds a line of CSV. Text that a spreadsheet would take for a formula gets an apostrophe.
void appendCsvLine(std::string& csv, std::span<const std::string> cells);

}  // namespace batchscope::formats
