#include "engine/packing/cp_chunks.h"

#include <algorithm>

#include "engine/packing/spans.h"

namespace batchscope::packing {

CpChunk chunkAt(const CpSplit& split, int64_t slot) {
  const int64_t cp = split.cp;
  const int64_t index = stretchAt(split.pieces, slot);
  const IndexRange piece{split.pieces[index], split.pieces[index + 1]};
  const int64_t length = piece.size() / (2 * cp);
  const int64_t number = (slot - piece.begin) / length;
  const int64_t first = piece.begin + number * length;
  const bool mirrored = number >= cp;
  return {.slots = {first, first + length},
          .piece = index,
          .number = number,
          .rank = mirrored ? 2 * cp - 1 - number : number,
          .firstLocalSlot = piece.begin / cp + (mirrored ? length : 0)};
}

IndexRange ranksOf(const CpSplit& split, IndexRange slots) {
  const int64_t cp = split.cp;
  const CpChunk opening = chunkAt(split, slots.begin);
  const CpChunk closing =
      opening.slots.contains(slots.end - 1) ? opening : chunkAt(split, slots.end - 1);
  const int64_t first = opening.piece * 2 * cp + opening.number;
  const int64_t last = closing.piece * 2 * cp + closing.number;

  // The rank turns round at every multiple of cp: at its top at the odd ones, at 0 at the even.
  const int64_t turns = last / cp - first / cp;
  const bool rising = first / cp % 2 == 0;
  const bool reachesTop = turns > 1 || (turns == 1 && rising);
  const bool reachesZero = turns > 1 || (turns == 1 && !rising);
  const auto [low, high] = std::minmax({opening.rank, closing.rank});
  return {reachesZero ? 0 : low, reachesTop ? cp : high + 1};
}

}  // namespace batchscope::packing
