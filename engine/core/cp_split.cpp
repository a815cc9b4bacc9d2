#include "engine/core/cp_split.h"

#include <algorithm>

#include "engine/core/options.h"

namespace batchscope {

std::string_view nameOf(Cut cut) {
  return options::cut.choices[static_cast<size_t>(cut)];
}

std::optional<Cut> statedCut(const Settings& settings) {
  const auto* cut = std::ranges::find(allCuts, settings.text(options::cut),
                                      [](Cut each) { return nameOf(each); });
  return cut != allCuts.end() ? std::optional(*cut) : std::nullopt;
}

std::string_view descriptionOf(Cut cut) {
  static constexpr std::array<std::string_view, allCuts.size()> words{
      "a zigzag in each sequence", "a zigzag over the row", "contiguous slices"};
  return words.at(static_cast<size_t>(cut));
}

CpChunk chunkAt(const CpSplit& split, int64_t slot) {
  const int64_t cp = split.cp;
  const int64_t index = stretchAt(split.pieces, slot);
  const IndexRange piece{split.pieces[index], split.pieces[index + 1]};
  const int64_t length = piece.size() / split.chunksOfPiece();
  const int64_t number = (slot - piece.begin) / length;
  const int64_t first = piece.begin + number * length;
  const bool mirrored = number >= cp;
  return {.slots = {first, first + length},
          .piece = index,
          .number = number,
          .rank = mirrored ? 2 * cp - 1 - number : number,
          .firstLocalSlot = piece.begin / cp + (mirrored ? length : 0)};
}

int64_t wholeSlotOf(const CpSplit& split, int64_t rank, int64_t localSlot) {
  const int64_t piece = stretchAt(split.pieces, localSlot * split.cp);
  const int64_t start = split.pieces[piece];
  const int64_t length = (split.pieces[piece + 1] - start) / split.chunksOfPiece();
  const int64_t place = localSlot - start / split.cp;
  return place < length ? start + rank * length + place
                        : start + (2 * split.cp - 2 - rank) * length + place;
}

IndexRange ranksOf(const CpSplit& split, IndexRange slots) {
  const int64_t cp = split.cp;
  const CpChunk opening = chunkAt(split, slots.begin);
  const CpChunk closing =
      opening.slots.contains(slots.end - 1) ? opening : chunkAt(split, slots.end - 1);
  if (!split.isZigzag) {
    return opening.piece == closing.piece ? IndexRange{opening.rank, closing.rank + 1}
                                          : IndexRange{0, cp};
  }
  const int64_t first = opening.piece * 2 * cp + opening.number;
  const int64_t last = closing.piece * 2 * cp + closing.number;

  // Along a zigzag the rank changes direction at every multiple of cp chunks. It is at its highest
  // at the odd multiples, and 0 at the even ones.
  const int64_t turns = last / cp - first / cp;
  const bool rising = first / cp % 2 == 0;
  const bool reachesTop = turns > 1 || (turns == 1 && rising);
  const bool reachesZero = turns > 1 || (turns == 1 && !rising);
  const auto [low, high] = std::minmax({opening.rank, closing.rank});
  return {reachesZero ? 0 : low, reachesTop ? cp : high + 1};
}

}  // namespace batchscope
