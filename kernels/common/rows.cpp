#include "kernels/common/rows.h"

#include <algorithm>

#include "kernels/common/marks.h"
#include "kernels/common/rows.cuh"
#include "kernels/device/algorithms.h"

namespace batchscope {

Buffer<int64_t> filled(Device& device, int64_t size, int64_t value) {
  Buffer<int64_t> buffer(device, size);
  launch(device, size, Fill<int64_t>{value, buffer});
  return buffer;
}

Buffer<int64_t> countingUp(Device& device, int64_t size, int64_t first) {
  Buffer<int64_t> buffer(device, size);
  launch(device, size, CountUp{first, buffer});
  return buffer;
}

Buffer<const int64_t> gather(Device& device, Span<const int64_t> source,
                             Span<const int64_t> indices) {
  const Buffer<int64_t> target(device, indices.size());
  launch(device, target.size(), Gather{source, indices, target});
  return target;
}

Sorted sortedBy(Device& device, Span<const int64_t> keys) {
  return sortedBy(device, keys, countingUp(device, keys.size()));
}

Sorted sortedBy(Device& device, Span<const int64_t> keys, Span<const int64_t> indices) {
  const Buffer<int64_t> sortedKeys(device, indices.size());
  const Buffer<int64_t> sortedIndices(device, indices.size());
  launch(device, indices.size(), PairWithKeys{keys, indices, sortedKeys, sortedIndices});
  sortByKey(device, sortedKeys, sortedIndices);
  return {sortedKeys, sortedIndices};
}

Buffer<const int64_t> fillRows(Device& device, const Segments& rows, Span<const int64_t> values,
                               int64_t width, int64_t filler, int64_t firstColumn) {
  const Buffer<int64_t> table = filled(device, rows.count() * width, filler);
  placeRows(device, rows, values, width, firstColumn, table);
  return table;
}

void placeRows(Device& device, const Segments& rows, Span<const int64_t> values, int64_t width,
               int64_t corner, Span<int64_t> table) {
  launchRagged(device, rows, SpreadRows{values, width, corner, table});
}

Buffer<const int64_t> alignColumns(Device& device, const Segments& target,
                                   Span<const int64_t> values, int64_t firstColumn) {
  const Buffer<int64_t> table(device, target.items);
  const int64_t width = target.count() == 0 ? 0 : values.size() / target.count();
  launchRagged(device, target, AlignColumns{values, width, firstColumn, table});
  return table;
}

Commonest commonestOf(Device& device, Span<const int64_t> values) {
  if (values.empty()) {
    return {};
  }
  const int64_t median =
      downloadOne(device, sortedBy(device, values).keys.span(), values.size() / 2);
  return {median, countMarked(device, flagWithin(device, values, median, median), 1)};
}

Buffer<const int64_t> withoutNegatives(Device& device, Span<const int64_t> values) {
  return gather(device, values, listMarked(device, flagWithin(device, values, 0, INT64_MAX), 1));
}

HostArray<int64_t> evenOffsets(int64_t rows, int64_t width) {
  HostArray<int64_t> offsets(rows + 1);
  for (int64_t row = 0; row <= rows; ++row) {
    offsets[row] = row * width;
  }
  return offsets;
}

Buffer<const std::byte> gatherRows(Device& device, Span<const std::byte> firstTable,
                                   Span<const std::byte> secondTable, int64_t rowBytes,
                                   Span<const int64_t> sourceRows) {
  const Buffer<std::byte> target(device, sourceRows.size() * rowBytes);
  launchLanes(device, sourceRows.size(), rowBytes,
              GatherRows{firstTable, secondTable, rowBytes, sourceRows, target});
  return target;
}

Buffer<const float> rowNorms(Device& device, const StoredElements& table, int64_t rows) {
  constexpr int64_t mostPartials = 32;
  const int64_t width = rows == 0 ? 0 : table.size() / rows;
  const int64_t partials = std::min(width, mostPartials);

  const Buffer<double> sums(device, rows * partials);
  launchLanes(device, rows, partials,
              SumSquares{{table.bytes, table.dtype}, width, partials, sums});
  const Buffer<float> norms(device, rows);
  launch(device, rows, FinishNorms{sums, partials, norms});
  return norms;
}

}  // namespace batchscope
