#pragma once

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// The table that ragged ids span: a row for each, as wide as the longest.
class RaggedTable {
 public:
  RaggedTable(const Context& context, const RaggedRows& ids);

  /// Whether these rows are as long as the ids'.
  bool fits(const RaggedRows& rows) const;

  const Shape& shape() const { return shape_; }

  /// Returns whether all rows are as long as the longest.
  bool isFull() const { return valueCount() == shape_[0] * shape_[1]; }

  int64_t byteCount() const { return checkedByteCount(DType::Int64, shape_); }

  /// As float64 if any row holds floats, else as int64.
  Tensor fill(const RaggedRows& rows, int64_t filler) const;

  /// 1 on all but the added columns.
  Tensor mask() const;

 private:
  int64_t valueCount() const { return offsets_[offsets_.size() - 1]; }

  Tensor spread(DType dtype, Span<const int64_t> values, int64_t filler) const;

  const Context& context_;
  HostArray<int64_t> offsets_;
  Shape shape_;
};

/// What a field of that name is filled with.
int64_t fillerFor(std::string_view name, const Settings& settings);

/// If the ids are ragged, fills them on the right to the longest row, and so every field with the
/// same row lengths. A mask of the answers alone is first widened on the left.
/// An attention mask, if there is none, marks what was added.
void fillRaggedRows(const Context& context, Batch& batch);

/// If the ids are one table, makes one of each role that is a list of as many rows of their width.
void stackListedRows(const Context& context, Batch& batch);

}  // namespace batchscope::intake
