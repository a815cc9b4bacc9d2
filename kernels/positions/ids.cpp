#include "kernels/positions/ids.h"

#include "kernels/common/marks.h"
#include "kernels/common/rows.cuh"
#include "kernels/positions/ids.cuh"

namespace batchscope::positions {

Buffer<const Position> fillPositions(Device& device, const Segments& segments,
                                     Span<const SegmentLayout> layouts) {
  const Buffer<Position> positions(device, segments.items);
  launchRagged(device, segments, FillPositions{layouts, positions});
  return positions;
}

template <class Id>
Buffer<const Id> storePositions(Device& device, const Segments& sequences, const Segments& segments,
                                Span<const SegmentLayout> layouts, Span<const int64_t> slots,
                                const IdTensor& tensor) {
  const Buffer<Id> ids(device, tensor.axes * tensor.slots);
  if (slots.size() < tensor.slots) {
    launch(device, ids.size(), Fill<Id>{static_cast<Id>(tensor.padValue), ids});
  }
  const int64_t slotStride = tensor.hasAxesLast ? tensor.axes : 1;
  const int64_t axisStride = tensor.hasAxesLast ? 1 : tensor.slots;
  if (tensor.axes == 4) {
    launchRagged(device, sequences, StoreTextRow<Id>{slots, slotStride, ids});
  }
  launchRuns(device, segments,
             StorePositions<Id>{layouts, slots, (tensor.axes - 3) * axisStride, slotStride,
                                axisStride, ids});
  return ids;
}

template Buffer<const int64_t> storePositions(Device&, const Segments&, const Segments&,
                                              Span<const SegmentLayout>, Span<const int64_t>,
                                              const IdTensor&);
template Buffer<const float> storePositions(Device&, const Segments&, const Segments&,
                                            Span<const SegmentLayout>, Span<const int64_t>,
                                            const IdTensor&);

LoadedPositions loadPositions(Device& device, const Segments& sequences, Span<const double> ids,
                              Span<const int64_t> slots, const StoredAxes& stored) {
  const Buffer<Position> positions(device, sequences.items);
  const Buffer<uint8_t> marks(device, sequences.items);
  launchRagged(device, sequences, LoadPositions{ids, slots, stored, positions, marks});
  return {positions, listMarked(device, marks, TextRowMark::Miscounts),
          stored.hasTextRow() && countMarked(device, marks, TextRowMark::DiffersFromTime) == 0};
}

Buffer<const uint8_t> comparePositions(Device& device, const Segments& sequences,
                                       Span<const Position> actual, Span<const Position> expected,
                                       bool isTolerant) {
  const Buffer<uint8_t> marks(device, sequences.items);
  launchRagged(device, sequences, ComparePositions{actual, expected, isTolerant, marks});
  return marks;
}

Buffer<const uint8_t> markSteps(Device& device, const Segments& sequences,
                                Span<const Position> positions, Span<const int64_t> ids,
                                Span<const uint8_t> classes, bool isTolerant) {
  const Buffer<uint8_t> marks(device, sequences.items);
  launchRagged(device, sequences, MarkSteps{positions, ids, classes, isTolerant, marks});
  return marks;
}

Buffer<const float> takeAxis(Device& device, Span<const Position> positions, int axis) {
  const Buffer<float> values(device, positions.size());
  launch(device, values.size(), TakeAxis{positions, axis, values});
  return values;
}

}  // namespace batchscope::positions
