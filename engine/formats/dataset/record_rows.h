#pragma once

// Turns rows that are dicts, as JSON Lines and pickles hold them, into columns.

#include <span>

#include "engine/formats/dataset/rows.h"
#include "engine/formats/tree.h"

namespace batchscope::formats {

/// Returns the value that an Alias stands for, and any other as it is.
Value withoutAlias(Value value);

/// Returns the keys that at least half of the rows with a list of numbers have, each with the kind
/// of value that most of them have there.
std::vector<ColumnInfo> columnsOfRecords(std::span<const Value> rows);

class RecordBlockBuilder {
 public:
  explicit RecordBlockBuilder(const std::vector<WantedColumn>& wanted)
      : wanted_(wanted), columns_(wanted.size()) {}

  /// Adds a row. One that is Skipped becomes a flaw, with the same reason.
  void add(const Value& row);

  RowBlock finish();

 private:
  const std::vector<WantedColumn>& wanted_;
  std::vector<ColumnBuilder> columns_;
  RowBlock block_;
};

}  // namespace batchscope::formats
