#include "engine/bev/operands.h"

#include "kernels/bev/tables.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::bev {

Buffer<const float> loadFeat(const Context& context, const Tensor& feat, const Sizes& sizes) {
  const StoredElements stored = context.load(feat);
  return sizes.featIsChannelFirst ? pickRows(context.device, stored, sizes.featArrangement(),
                                             countingUp(context.device, sizes.frustum.pixels()))
                                  : toFloat32(context.device, stored);
}

bool overlapsEndlessly(Device& device, const Operands& operands, Mode mode) {
  if (mode == Mode::Points) {
    return false;
  }
  constexpr int64_t mostProducts = int64_t{1} << 34U;
  const int64_t points = reduce(device, operands.intervals.lengths, Reduction::Sum);
  return points > 4 * operands.ranks.size() &&
         points > mostProducts / std::max<int64_t>(operands.sizes.channels, 8);
}

Groups groupByCell(Device& device, const Operands& operands, Mode mode, int64_t sample) {
  const Grid& grid = operands.sizes.grid;
  const int64_t first = sample == everySample ? 0 : sample * grid.cellsPerSample();
  const int64_t count = sample == everySample ? grid.cells() : grid.cellsPerSample();
  // A stable sort of the runs leaves each cell's points in their order.
  Groups groups =
      groupIntervals(device, operands.ranks.bev,
                     mode == Mode::Points ? runsOf(device, operands.ranks.bev) : operands.intervals,
                     first, first + count - 1);
  groups.lastOnly = mode == Mode::Overwrite;
  return groups;
}

Terms forwardTerms(const Operands& operands) {
  return {operands.ranks.depth, operands.ranks.feat, operands.depth, operands.feat,
          operands.sizes.channels};
}

Backward backwardTerms(Device& device, const Operands& operands, Span<const int64_t> cells,
                       const StoredElements& gradOut) {
  const Ranks& ranks = operands.ranks;
  const int64_t channels = operands.sizes.channels;
  const Buffer<const float> grads =
      pickRows(device, gradOut, operands.sizes.gradOutArrangement(), cells);
  const Buffer<const int64_t> gradRanks =
      placesAmong(device, cells, ranks.bev, operands.sizes.grid.cells());
  return {.depth = {gradRanks, ranks.feat, grads, operands.feat, channels},
          .feat = {ranks.depth, gradRanks, operands.depth, grads, channels}};
}

Arrangement flatArrangement(int64_t size) {
  return {Grid{1, 1, 1, size}, 1, channelsFirst};
}

}  // namespace batchscope::bev
