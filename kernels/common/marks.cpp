#include "kernels/common/marks.h"

#include "kernels/common/marks.cuh"
#include "kernels/common/rows.cuh"
#include "kernels/device/algorithms.h"
#include "kernels/device/launch.h"

namespace batchscope {
namespace {

/// Counts the marked elements of each tile. There is one more count than tiles, a 0, which a scan
/// turns into the total.
template <class Mark>
Buffer<int64_t> countByTile(Device& device, Span<const Mark> marks, Mark bits) {
  Buffer<int64_t> counts(device, divideRoundingUp(marks.size(), marksPerTile) + 1);
  launch(device, counts.size(), CountMarkedInTile<Mark>{marks, bits, counts});
  return counts;
}

template <class Mark>
Buffer<const int64_t> listByTile(Device& device, Span<const Mark> marks, Mark bits, int64_t most) {
  const Buffer<int64_t> offsets = countByTile(device, marks, bits);
  exclusiveSum(device, offsets);

  const int64_t tiles = offsets.size() - 1;
  const Buffer<int64_t> indices(device, lesser(most, downloadOne(device, offsets.span(), tiles)));
  if (!indices.empty()) {
    launch(device, tiles, ListMarkedInTile<Mark>{marks, bits, offsets, indices});
  }
  return indices;
}

}  // namespace

int64_t countMarked(Device& device, Span<const uint8_t> marks, uint8_t bits) {
  return reduce(device, countByTile(device, marks, bits), Reduction::Sum);
}

int64_t countMarked(Device& device, Span<const uint32_t> marks, uint32_t bits) {
  return reduce(device, countByTile(device, marks, bits), Reduction::Sum);
}

Buffer<const int64_t> listMarked(Device& device, Span<const uint8_t> marks, uint8_t bits,
                                 int64_t most) {
  return listByTile(device, marks, bits, most);
}

Buffer<const int64_t> listMarked(Device& device, Span<const uint32_t> marks, uint32_t bits,
                                 int64_t most) {
  return listByTile(device, marks, bits, most);
}

Buffer<const uint8_t> flagMarked(Device& device, Span<const uint8_t> marks, uint8_t bits) {
  const Buffer<uint8_t> flags(device, marks.size());
  launch(device, marks.size(), TestMarks{marks, bits, flags});
  return flags;
}

Buffer<const uint8_t> flagWithin(Device& device, Span<const int64_t> values, int64_t least,
                                 int64_t most) {
  const Buffer<uint8_t> flags(device, values.size());
  launch(device, values.size(), FlagWithin{values, least, most, flags});
  return flags;
}

MarkedInEach surveyMarked(Device& device, const Segments& segments, Span<const uint8_t> marks,
                          uint8_t bits) {
  const Buffer<int64_t> tileOffsets = countByTile(device, marks, bits);
  exclusiveSum(device, tileOffsets);

  const Buffer<int64_t> counts(device, segments.count());
  const Buffer<int64_t> first(device, segments.count());
  const Buffer<int64_t> last(device, segments.count());
  launch(device, segments.count(),
         SurveyMarked{marks, bits, tileOffsets, segments.offsets, counts, first, last});
  return {counts, first, last};
}

Buffer<uint8_t> filledMarks(Device& device, int64_t size, uint8_t bits) {
  Buffer<uint8_t> marks(device, size);
  launch(device, size, Fill<uint8_t>{bits, marks});
  return marks;
}

void unmarkWhere(Device& device, Span<const int64_t> values, int64_t value, uint8_t bits,
                 Span<uint8_t> marks) {
  launch(device, values.size(), UnmarkWhere<int64_t>{values, value, bits, marks});
}

void unmarkWhere(Device& device, Span<const uint8_t> values, uint8_t value, uint8_t bits,
                 Span<uint8_t> marks) {
  launch(device, values.size(), UnmarkWhere<uint8_t>{values, value, bits, marks});
}

void addMarks(Device& device, Span<const int64_t> indices, uint8_t bits, Span<uint8_t> marks) {
  launch(device, indices.size(), AddMarks{indices, bits, marks});
}

}  // namespace batchscope
