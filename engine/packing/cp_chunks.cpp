#include "engine/packing/cp_chunks.h"

#include <algorithm>

namespace batchscope::packing {

CpChunk chunkAt(const PackSummary& summary, int64_t slot) {
  const int64_t cp = summary.geometry.cp;
  const IndexRange sequence = summary.slotsOfSequence(summary.sequenceAt(slot));
  const int64_t length = sequence.size() / (2 * cp);
  const int64_t number = (slot - sequence.begin) / length;
  const int64_t first = sequence.begin + number * length;
  const bool mirrored = number >= cp;
  return {.slots = {first, first + length},
          .number = number,
          .rank = mirrored ? 2 * cp - 1 - number : number,
          .firstLocalSlot = sequence.begin / cp + (mirrored ? length : 0)};
}

IndexRange ranksOf(const PackSummary& summary, IndexRange slots) {
  const int64_t cp = summary.geometry.cp;
  const auto chunksBefore = [&](int64_t slot) {
    return summary.sequenceAt(slot) * 2 * cp + chunkAt(summary, slot).number;
  };
  const int64_t first = chunksBefore(slots.begin);
  const int64_t last = chunksBefore(slots.end - 1);

  // The rank turns round at every multiple of cp: at its top at the odd ones, at 0 at the even.
  const int64_t turns = last / cp - first / cp;
  const bool rising = first / cp % 2 == 0;
  const bool reachesTop = turns > 1 || (turns == 1 && rising);
  const bool reachesZero = turns > 1 || (turns == 1 && !rising);
  const auto [low, high] =
      std::minmax({chunkAt(summary, slots.begin).rank, chunkAt(summary, slots.end - 1).rank});
  return {reachesZero ? 0 : low, reachesTop ? cp : high + 1};
}

}  // namespace batchscope::packing
