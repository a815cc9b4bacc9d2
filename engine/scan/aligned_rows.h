#pragma once

#include "engine/scan/column_plan.h"

namespace batchscope::scan {

/// A row that a trainer cannot use. It is left without tokens, unless its lists only have holes.
/// Those are filled, so that the rest of the row can be judged.
struct OddRow {
  int64_t row = 0;
  std::string problem;  ///< It is a whole clause.
};

/// Neighbouring rows of a split, in which all planned columns have a value for each token.
struct AlignedRows {
  int64_t firstRow = 0;
  HostArray<int64_t> rowOffsets = HostArray<int64_t>::copyOf(std::array{int64_t{0}});
  /// These are the offsets at which a packed row's later samples begin.
  std::vector<int64_t> innerStarts;
  std::vector<formats::Values> columns;  ///< They are those of the plan's slots.
  std::vector<OddRow> odd;
  std::vector<int64_t> lines;  ///< See formats::RowBlock.

  int64_t count() const { return rowOffsets.size() - 1; }

  int64_t tokens() const { return rowOffsets[count()]; }

  IndexRange rows() const { return {firstRow, firstRow + count()}; }

  /// Returns the row of the split that holds a slot.
  int64_t rowOf(int64_t slot) const { return firstRow + stretchAt(rowOffsets, slot); }

  /// See intake::Chunk.
  HostArray<int64_t> sampleOffsets() const;

  /// Returns some of its rows, which share its memory.
  AlignedRows part(IndexRange wanted) const;

  /// Returns the same rows in memory of their own, so that they keep no whole record batch alive.
  AlignedRows copy() const;
};

/// Holds the columns of a block, which was read by the plan's request, against each other.
AlignedRows alignRows(const formats::RowBlock& block, const ColumnPlan& plan, int64_t firstRow);

/// Returns the parts end to end. There must be one.
AlignedRows joinRows(const std::vector<AlignedRows>& parts);

}  // namespace batchscope::scan
