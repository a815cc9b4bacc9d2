#pragma once

// Moving and measuring the rows of tables. Devices agree exactly, NaN payloads aside.

#include <cstddef>
#include <cstdint>

#include "kernels/common/convert.h"
#include "kernels/device/launch.h"

namespace batchscope {

Buffer<int64_t> filled(Device& device, int64_t size, int64_t value);

/// Returns `first`, `first + 1`, and so on.
Buffer<int64_t> countingUp(Device& device, int64_t size, int64_t first = 0);

Buffer<const int64_t> gather(Device& device, Span<const int64_t> source,
                             Span<const int64_t> indices);

struct Sorted {
  Buffer<const int64_t> keys;
  Buffer<const int64_t> indices;  ///< These are the indices that the keys had before.
};

/// Sorts the keys. Equal keys keep their order.
Sorted sortedBy(Device& device, Span<const int64_t> keys);

/// Sorts only the keys at `indices`.
Sorted sortedBy(Device& device, Span<const int64_t> keys, Span<const int64_t> indices);

struct Commonest {
  int64_t value = 0;
  int64_t count = 0;
};

/// Returns the median of some values and how often it occurs. If more than half of them are the
/// same, that is their value.
Commonest commonestOf(Device& device, Span<const int64_t> values);

/// Lays ragged rows into a table of `width` columns, from `firstColumn` on, with `filler` around.
Buffer<const int64_t> fillRows(Device& device, const Segments& rows, Span<const int64_t> values,
                               int64_t width, int64_t filler, int64_t firstColumn = 0);

/// Lays ragged rows into a table of `width` columns, from the flat index `corner` on.
void placeRows(Device& device, const Segments& rows, Span<const int64_t> values, int64_t width,
               int64_t corner, Span<int64_t> table);

/// Returns a table with the rows of `target`, in which each row of `values` stands from
/// `firstColumn` on. That may be negative. What does not fit is cut off, and the rest is 0.
Buffer<const int64_t> alignColumns(Device& device, const Segments& target,
                                   Span<const int64_t> values, int64_t firstColumn);

/// Returns the values that are not negative, in their order.
Buffer<const int64_t> withoutNegatives(Device& device, Span<const int64_t> values);

/// Returns the offsets of `rows` rows of one width.
HostArray<int64_t> evenOffsets(int64_t rows, int64_t width);

inline Segments evenRows(Device& device, int64_t rows, int64_t width) {
  return uploadSegments(device, evenOffsets(rows, width));
}

/// Copies rows bit for bit. `sourceRows` counts through the first table and on through the
/// second; a negative entry gives a row of zeros.
Buffer<const std::byte> gatherRows(Device& device, Span<const std::byte> firstTable,
                                   Span<const std::byte> secondTable, int64_t rowBytes,
                                   Span<const int64_t> sourceRows);

/// Returns the Euclidean norm of each of the `rows` equal parts of `table`, summed in double
/// precision.
Buffer<const float> rowNorms(Device& device, const StoredElements& table, int64_t rows);

}  // namespace batchscope
