#pragma once

#include <string>
#include <vector>

#include "engine/formats/text/sheet.h"
#include "kernels/device/host_array.h"

namespace batchscope::plan {

/// Reads the cells of one column as lengths, whichever thousands separator they have.
class LengthColumn {
 public:
  LengthColumn(const formats::Sheet& sheet, size_t column) : sheet_(sheet), column_(column) {}

  bool startsWithNumber() const;
  bool hasAnyNumber() const;

  /// Returns the column's numbers, or none unless each cell is a whole one.
  std::vector<int64_t> wholeNumbers() const;

  /// Throws Error, naming the line, for a cell that is no length.
  HostArray<int64_t> read() const;

 private:
  /// Returns the text of a row's cell. A table of one column needs no quotes, so the comma of 1,024
  /// may have split its cell. The pieces are then joined again.
  std::string cellOf(int64_t row) const;

  bool holdsLength(int64_t row) const;
  char usualMark() const;

  /// Returns the column's thousands separator. Throws Error if the cells leave that in doubt.
  char thousandsMark() const;

  const formats::Sheet& sheet_;
  size_t column_;
};

}  // namespace batchscope::plan
