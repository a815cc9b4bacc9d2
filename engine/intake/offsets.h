#pragma once

// The `cu_` tensors of a batch. They may be broken in any way, and nothing here relies on more
// than it has checked.

#include <optional>
#include <span>
#include <vector>

#include "engine/intake/dialect.h"

namespace batchscope::intake {

using OffsetRow = std::span<const int64_t>;

/// The length that entry 1 or a later one closes, in a row that is in order. 0 past the row's end.
inline int64_t stepTo(OffsetRow entries, size_t entry) {
  return entry < entries.size() ? entries[entry] - entries[entry - 1] : 0;
}

struct OffsetTensor {
  std::string_view role;  ///< the name that it was looked up by
  const Field* field = nullptr;
  /// 0 unless it is [n], [1, n], or has a row for each of the batch's.
  int64_t rowCount = 0;
  HostArray<int64_t> values;
  bool isSummed = false;  ///< The field holds lengths, and these are their running sums.

  OffsetRow storedRow(int64_t index) const;

  /// Without the negative entries that close it.
  OffsetRow row(int64_t index) const;

  /// Whether each row starts at 0, has two entries or more, and never falls.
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
  std::optional<OffsetTensor> real;  ///< its steps are the spans' real lengths
  std::vector<OffsetTensor> twins;   ///< for keys, where the others are for queries
  std::optional<LengthList> seqLens;
  std::optional<LengthList> seqLensPadded;
  bool seqLensMayExceed = false;

  std::vector<const OffsetTensor*> all() const;

  /// Whether `seqLens` has an entry for each span, and none exceeds it.
  bool seqLensFit() const;
};

/// Nothing if the dialect has none. `isLenient` takes padded offsets and `seq_lens` in any dialect,
/// and holds the latter to their spans.
std::optional<Offsets> readOffsets(const Context& context, const Batch& batch,
                                   const Dialect& dialect, int64_t rows, bool isLenient);

/// k, if the rows are one of k context-parallel shards of what the offsets describe. Else 1.
int64_t shardCountOf(const Offsets& offsets, int64_t width, std::optional<int64_t> cp,
                     Cut cut = Cut::Sequences);

/// Spans that cover all slots, as flat indices. None is empty.
struct OffsetSpans {
  HostArray<int64_t> offsets;
  HostArray<int64_t> realLengths;
};

/// Broken offsets are held to the row and kept from falling, so that there is something to draw.
OffsetSpans spansOf(const Offsets& offsets, int64_t rows, int64_t width, int64_t shardCount);

}  // namespace batchscope::intake
