#include "kernels/packing/attention.h"

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/packing/attention.cuh"

namespace batchscope::packing {
namespace {

Buffer<const int64_t> scanPairs(Device& device, const SquareMaskOnSpans& mask,
                                Span<uint8_t> pairs) {
  const Buffer<int64_t> firstSeen = filled(device, mask.facts.size(), INT64_MAX);
  launchLanes(
      device, mask.facts.size(), mask.side,
      FindCrossings{{mask.sees, mask.side}, mask.facts, mask.spanOffsets, firstSeen, pairs});
  return firstSeen;
}

}  // namespace

Buffer<const int64_t> findCrossings(Device& device, const SquareMaskOnSpans& mask) {
  return scanPairs(device, mask, {});
}

Buffer<const int64_t> listSeenLabels(Device& device, const SquareMaskOnSpans& mask, int64_t shift) {
  const Buffer<uint8_t> flags(device, mask.facts.size());
  launchRagged(device, evenRows(device, flags.size() / mask.side, mask.side),
               FlagSeenLabels{{mask.sees, mask.side}, mask.facts, shift, flags});
  return listMarked(device, flags, 1);
}

std::vector<HostArray<uint8_t>> summarisePairs(Device& device, const SquareMaskOnSpans& mask) {
  const int64_t squares = mask.facts.size() / mask.side;
  Buffer<uint8_t> level(device, mask.facts.size() * mask.side);
  scanPairs(device, mask, level);

  std::vector levels{level.download(device)};
  for (int64_t side = mask.side; side > 1; side = divideRoundingUp(side, 2)) {
    const int64_t half = divideRoundingUp(side, 2);
    const Buffer<uint8_t> below = level;
    level = Buffer<uint8_t>(device, squares * half * half);
    launchRagged(device, evenRows(device, squares * half, half), HalveSquares{below, side, level});
    levels.push_back(level.download(device));
  }
  return levels;
}

}  // namespace batchscope::packing
