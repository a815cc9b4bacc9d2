#pragma once

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// The table that ragged ids fill. It has a row for each of theirs, and is as wide as the longest.
class RaggedTable {
 public:
  RaggedTable(const Context& context, const RaggedRows& ids);

  /// Returns whether each of these rows is as long as the same row of the ids.
  bool fits(const RaggedRows& rows) const;

  const Shape& shape() const { return shape_; }

  /// Returns whether all rows are as long as the longest.
  bool isFull() const { return valueCount() == shape_[0] * shape_[1]; }

  int64_t byteCount() const { return checkedByteCount(DType::Int64, shape_); }

  /// Returns the rows filled on the right to the table's width, as float64 if any row holds floats,
  /// and else as int64.
  Tensor fill(const RaggedRows& rows, int64_t filler) const;

  /// Returns a mask that is 0 on the slots that filling adds, and 1 elsewhere.
  Tensor mask() const;

 private:
  int64_t valueCount() const { return offsets_[offsets_.size() - 1]; }

  Tensor spread(DType dtype, Span<const int64_t> values, int64_t filler) const;

  const Context& context_;
  HostArray<int64_t> offsets_;
  Shape shape_;
};

/// Returns the value that a field of that name is filled with.
int64_t fillerFor(std::string_view name, const Settings& settings);

/// If the ids are ragged, this fills them on the right to the longest row, and does the same for
/// every field with the same row lengths. A mask that covers only the answers is first widened on
/// the left. If the batch has no attention mask, it gets one that hides what was added.
void fillRaggedRows(const Context& context, Batch& batch);

/// If the ids are one table, this makes a table of each role that is stored as a list of rows,
/// provided that their number and width are those of the ids.
void stackListedRows(const Context& context, Batch& batch);

}  // namespace batchscope::intake
