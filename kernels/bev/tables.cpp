#include "kernels/bev/tables.h"

#include "kernels/bev/tables.cuh"
#include "kernels/common/rows.h"

namespace batchscope::bev {

Buffer<const float> spreadSums(Device& device, const Sums& sums, const Arrangement& arrangement,
                               int64_t firstRow) {
  const Buffer<const int64_t> index = indexRows(device, sums.rows, firstRow, arrangement.rows());
  const Buffer<float> tensor(device, arrangement.size());
  launchLanes(device, arrangement.lines(), arrangement.lineLength(),
              SpreadSums{arrangement, index, sums.values, tensor});
  return tensor;
}

Buffer<const float> pickRows(Device& device, const StoredElements& tensor,
                             const Arrangement& arrangement, Span<const int64_t> rows) {
  const int64_t channels = arrangement.channels();
  const Buffer<int64_t> offsets(device, rows.size());
  launch(device, rows.size(), FindRowOffsets{arrangement, rows, offsets});

  const Buffer<float> table(device, rows.size() * channels);
  launchLanes(
      device, divideRoundingUp(rows.size(), PickRows::blockRows) * channels, PickRows::blockRows,
      PickRows{toFloat32(device, tensor), offsets, channels, arrangement.channelStride(), table});
  return table;
}

Buffer<const int64_t> indexRows(Device& device, Span<const int64_t> rows, int64_t firstRow,
                                int64_t count) {
  const Buffer<int64_t> index = filled(device, count, -1);
  launch(device, rows.size(), IndexRows{rows, firstRow, index});
  return index;
}

Buffer<const int64_t> placesAmong(Device& device, Span<const int64_t> keys,
                                  Span<const int64_t> rows, int64_t count) {
  const Buffer<int64_t> places(device, rows.size());
  launch(device, rows.size(), LookUpRows{indexRows(device, keys, 0, count), rows, places});
  return places;
}

Buffer<const int64_t> offsetsOfValues(Device& device, Span<const int64_t> rows,
                                      Span<const int64_t> values, const Arrangement& arrangement) {
  const Buffer<int64_t> offsets(device, values.size());
  launch(device, values.size(), FindOffsets{rows, values, arrangement, offsets});
  return sortedBy(device, offsets).keys;
}

}  // namespace batchscope::bev
