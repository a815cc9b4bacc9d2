#include "kernels/positions/ids.h"

#include <bit>

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/positions/ids.cuh"

namespace batchscope::positions {

Buffer<const Position> fillPositions(Device& device, const Segments& segments,
                                     Span<const SegmentLayout> layouts) {
  const Buffer<Position> positions(device, segments.items);
  launchRagged(device, segments, FillPositions{layouts, positions});
  return positions;
}

Buffer<const double> storePositions(Device& device, const Segments& sequences,
                                    Span<const Position> positions, Span<const int64_t> slots,
                                    const StoredAxes& stored, int64_t size, double padValue) {
  const Buffer<double> ids = filled(device, size, std::bit_cast<int64_t>(padValue)).as<double>();
  launchRagged(device, sequences, StorePositions{positions, slots, stored, ids});
  return ids;
}

LoadedPositions loadPositions(Device& device, const Segments& sequences, Span<const double> ids,
                              Span<const int64_t> slots, const StoredAxes& stored) {
  const Buffer<Position> positions(device, sequences.items);
  const Buffer<uint8_t> miscounted(device, sequences.items);
  launchRagged(device, sequences, LoadPositions{ids, slots, stored, positions, miscounted});
  return {positions, listMarked(device, miscounted, 1)};
}

Buffer<const uint8_t> comparePositions(Device& device, const Segments& sequences,
                                       Span<const Position> actual, Span<const Position> expected,
                                       bool isTolerant) {
  const Buffer<uint8_t> marks(device, sequences.items);
  launchRagged(device, sequences, ComparePositions{actual, expected, isTolerant, marks});
  return marks;
}

Buffer<const float> takeAxis(Device& device, Span<const Position> positions, int axis) {
  const Buffer<float> values(device, positions.size());
  launch(device, values.size(), TakeAxis{positions, axis, values});
  return values;
}

}  // namespace batchscope::positions
