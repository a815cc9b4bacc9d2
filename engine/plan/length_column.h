#pragma once

#include <string>
#include <vector>

#include "engine/formats/text/sheet.h"
#include "kernels/device/host_array.h"

namespace batchscope::plan {

/// Reads the cells of one column as lengths, however their thousands are parted.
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
  /// A table of one column needs no quotes, so the comma of 1,024 has split its cell.
  std::string cellOf(int64_t row) const;

  bool holdsLength(int64_t row) const;
  char usualMark() const;

  /// Returns the mark that parts the column's thousands. Throws Error if the cells leave that in
  /// doubt.
  char thousandsMark() const;

  const formats::Sheet& sheet_;
  size_t column_;
};

}  // namespace batchscope::plan
