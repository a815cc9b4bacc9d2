#pragma once

#include "engine/core/index_range.h"

namespace batchscope::widgets {

/// A rectangle of a table's cells.
struct CellRange {
  IndexRange rows;
  IndexRange columns;

  static CellRange one(int64_t row, int64_t column) {
    return {IndexRange::one(row), IndexRange::one(column)};
  }

  bool empty() const { return rows.empty() || columns.empty(); }

  int64_t size() const { return empty() ? 0 : rows.size() * columns.size(); }

  bool operator==(const CellRange&) const = default;
};

}  // namespace batchscope::widgets
