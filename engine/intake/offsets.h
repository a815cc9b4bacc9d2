#pragma once

// The `cu_` tensors of a batch. They may be broken in any way, and nothing here relies on more
// than it has checked.

#include <optional>
#include <span>
#include <vector>

#include "engine/intake/dialect.h"

namespace batchscope::intake {

using OffsetRow = std::span<const int64_t>;

/// Returns the length of the span that ends at `entry`, or 0 past the row's end. The entry must be
/// 1 or more, and the row must be in order.
inline int64_t stepTo(OffsetRow entries, size_t entry) {
  return entry < entries.size() ? entries[entry] - entries[entry - 1] : 0;
}

struct OffsetTensor {
  std::string_view role;  ///< This is the name that it was looked up by.
  const Field* field = nullptr;
  /// It is 0 unless the tensor is [n], is [1, n], or has a row for each row of the batch.
  int64_t rowCount = 0;
  HostArray<int64_t> values;
  bool isSummed = false;  ///< The field holds lengths, and these are their running sums.

  OffsetRow storedRow(int64_t index) const;

  /// Returns a row without the negative entries that close it.
  OffsetRow row(int64_t index) const;

  /// Returns whether each row starts at 0, has two entries or more, and never falls.
  bool isOrdered() const;

  bool hasSameRowsAs(const OffsetTensor& other) const;
};

/// The entries of a tensor that are not negative.
struct LengthList {
  const Field* field = nullptr;
  std::vector<int64_t> lengths;
};

struct Offsets {
  OffsetTensor spans;
  std::optional<OffsetTensor> real;  ///< Its steps are the real lengths of the spans.
  /// These are the offsets of the keys. The others are those of the queries.
  std::vector<OffsetTensor> twins;
  std::optional<LengthList> seqLens;
  std::optional<LengthList> seqLensPadded;
  bool seqLensMayExceed = false;

  std::vector<const OffsetTensor*> all() const;

  /// Returns whether `seqLens` has an entry for each span, and, unless `seqLensMayExceed` is set,
  /// none is longer than its span.
  bool seqLensFit() const;
};

/// Returns the batch's offsets, or nothing if it lacks those of the dialect. With `isLenient`,
/// padded offsets and `seq_lens` are taken in any dialect, and a length that exceeds its span is
/// cut to it.
std::optional<Offsets> readOffsets(const Context& context, const Batch& batch,
                                   const Dialect& dialect, int64_t rows, bool isLenient);

/// Returns k if the rows are one of k context-parallel shards of what the offsets describe, and
/// else 1.
int64_t shardCountOf(const Offsets& offsets, int64_t width, std::optional<int64_t> cp,
                     Cut cut = Cut::Sequences);

/// Spans that cover all slots, as flat indices. None is empty.
struct OffsetSpans {
  HostArray<int64_t> offsets;
  HostArray<int64_t> realLengths;
};

/// Returns the spans that the offsets describe. Broken offsets are clamped to the row and kept from
/// falling, so that there is something to draw.
OffsetSpans spansOf(const Offsets& offsets, int64_t rows, int64_t width, int64_t shardCount);

}  // namespace batchscope::intake
