#include "kernels/common/marks.h"

#include <array>
#include <bit>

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
  launch(device, counts.size(), CountMarkedInTile<Mark>{{marks, bits}, counts});
  return counts;
}

/// Returns how many marked elements lie before each tile, and then their total.
template <class Mark>
Buffer<const int64_t> offsetsOfTiles(Device& device, Span<const Mark> marks, Mark bits) {
  const Buffer<int64_t> offsets = countByTile(device, marks, bits);
  exclusiveSum(device, offsets);
  return offsets;
}

template <class Mark>
Buffer<const int64_t> listFirst(Device& device, Span<const Mark> marks, Mark bits,
                                Span<const int64_t> tileOffsets, int64_t count) {
  const Buffer<int64_t> indices(device, count);
  launchShares(device, count == 0 ? 0 : marks.size(),
               ListMarked<Mark>{{marks, bits}, tileOffsets, indices});
  return indices;
}

template <class Mark>
Buffer<const int64_t> listByTile(Device& device, Span<const Mark> marks, Mark bits, int64_t most) {
  if (marks.empty()) {
    return {};
  }
  const Buffer<const int64_t> offsets = offsetsOfTiles(device, marks, bits);
  return listFirst(device, marks, bits, offsets,
                   lesser(most, downloadOne(device, offsets.span(), offsets.size() - 1)));
}

}  // namespace

template <class Mark>
MarkedList<Mark>::MarkedList(Device& device, Buffer<const Mark> marks, Mark bits)
    : marks_(std::move(marks)),
      bits_(bits),
      tileOffsets_(offsetsOfTiles(device, marks_.span(), bits)),
      count_(device, tileOffsets_.slice(tileOffsets_.size() - 1, 1)) {}

template <class Mark>
Buffer<const int64_t> MarkedList<Mark>::indices(Device& device) const {
  return listFirst(device, marks_.span(), bits_, tileOffsets_, count());
}

template <class Mark>
MarkedList<Mark>::Roomy MarkedList<Mark>::indicesWithoutWaiting(Device& device) const {
  return {listFirst(device, marks_.span(), bits_, tileOffsets_,
                    count_.hasArrived() ? count() : marks_.size()),
          tileOffsets_.slice(tileOffsets_.size() - 1, 1)};
}

template <class Mark>
CountedMarks<Mark>::CountedMarks(Device& device, Buffer<const Mark> marks, Mark wanted)
    : marks_(std::move(marks)) {
  using Kernel = CountEachBit<Mark>;
  if (!marks_.empty()) {
    const Buffer<int64_t> sums = writableCopy(device, std::array<int64_t, Kernel::bitCount>{});
    launchShares(device, divideRoundingUp(marks_.size(), Kernel::marksPerLoad),
                 Kernel{marks_, wanted, sums});
    counts_ = {device, sums};
  }
}

template <class Mark>
int64_t CountedMarks<Mark>::count(Mark bits) const {
  int64_t sum = 0;
  for (; bits != 0 && !marks_.empty(); bits &= static_cast<Mark>(bits - 1)) {
    sum += counts_[std::countr_zero(bits)];
  }
  return sum;
}

template class MarkedList<uint8_t>;
template class CountedMarks<uint8_t>;
template class CountedMarks<uint32_t>;

int64_t countMarked(Device& device, Span<const uint8_t> marks, uint8_t bits) {
  return marks.empty() ? 0 : reduce(device, countByTile(device, marks, bits), Reduction::Sum);
}

int64_t countMarked(Device& device, Span<const uint32_t> marks, uint32_t bits) {
  return marks.empty() ? 0 : reduce(device, countByTile(device, marks, bits), Reduction::Sum);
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
  const Buffer<const int64_t> tileOffsets = offsetsOfTiles(device, marks, bits);
  const Buffer<int64_t> counts(device, segments.count());
  const Buffer<int64_t> first(device, segments.count());
  const Buffer<int64_t> last(device, segments.count());
  launch(device, segments.count(),
         SurveyMarked{{marks, bits}, tileOffsets, segments.offsets, counts, first, last});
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
