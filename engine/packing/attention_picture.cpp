#include "engine/packing/attention_picture.h"

#include <algorithm>
#include <bit>

namespace batchscope::packing {
namespace {

/// The slots of one line of cells.
struct Line {
  IndexRange slots;
  IndexRange spans;
  bool hasTokens = false;
};

Line lineOf(const BatchView& view, IndexRange slots) {
  return {slots,
          {view.spans.at(slots.begin), view.spans.at(slots.end - 1) + 1},
          view.marks.over(slots.begin, slots.end).of(SlotMark::Padding) < slots.size()};
}

uint8_t causalCell(const Line& queries, const Line& keys, bool ignoresBoundaries) {
  if (!queries.hasTokens || !keys.hasTokens || keys.slots.begin >= queries.slots.end) {
    return 0;
  }
  if (!queries.spans.clippedTo(keys.spans).empty()) {
    return PairMark::Sees;
  }
  return ignoresBoundaries ? PairMark::Crosses : 0;
}

/// Reads a cell of the stored mask from the level of summaries with the largest blocks that are no
/// larger than the cell.
uint8_t storedCell(const AsDumped& dumped, IndexRange queries, IndexRange keys) {
  const int64_t row = queries.begin / dumped.squareSide;
  const int64_t rowStart = row * dumped.squareSide;
  const auto level =
      std::bit_width(static_cast<uint64_t>(std::min(queries.size(), keys.size()))) - 1;
  const int64_t block = int64_t{1} << level;
  const int64_t side = divideRoundingUp(dumped.squareSide, block);
  const auto blocksOf = [&](IndexRange slots) {
    return IndexRange{(slots.begin - rowStart) / block, (slots.end - 1 - rowStart) / block + 1};
  };

  const IndexRange lines = blocksOf(queries);
  const IndexRange columns = blocksOf(keys);
  uint8_t marks = 0;
  for (int64_t line = lines.begin; line < lines.end; ++line) {
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      marks |= dumped.pairs[level][(row * side + line) * side + column];
    }
  }
  return marks != 0 && !dumped.squareMaskCounts ? uint8_t{PairMark::Sees} : marks;
}

uint8_t cellOf(const BatchView& view, AttentionSource source, const Line& queries,
               const Line& keys) {
  return source == AttentionSource::StoredMask
             ? storedCell(*view.dumped, queries.slots, keys.slots)
             : causalCell(queries, keys, source == AttentionSource::PlainMask);
}

}  // namespace

AttentionSource attentionSourceOf(const BatchView& view) {
  if (view.dumped && !view.dumped->pairs.empty()) {
    return AttentionSource::StoredMask;
  }
  return std::ranges::count(view.findings, &rules::maskHidesPacking, &Finding::rule) > 0
             ? AttentionSource::PlainMask
             : AttentionSource::Boundaries;
}

IndexRange attentionRowAround(const BatchView& view, int64_t slot) {
  return attentionSourceOf(view) == AttentionSource::StoredMask
             ? view.source.tokensOfRow(view.source.placeOf(slot).row)
             : view.rowAround(slot);
}

AttentionPicture pictureOfAttention(const BatchView& view, IndexRange slots, int64_t mostCells) {
  AttentionPicture picture{slots, std::min(slots.size(), mostCells)};
  std::vector<Line> lines;
  lines.reserve(picture.side);
  for (int64_t line = 0; line < picture.side; ++line) {
    lines.push_back(lineOf(view, picture.slotsOfLine(line)));
  }
  const AttentionSource source = attentionSourceOf(view);
  picture.cells.reserve(picture.side * picture.side);
  for (const Line& queries : lines) {
    for (const Line& keys : lines) {
      picture.cells.push_back(cellOf(view, source, queries, keys));
    }
  }
  return picture;
}

uint8_t attentionBetween(const BatchView& view, int64_t query, int64_t key) {
  return cellOf(view, attentionSourceOf(view), lineOf(view, IndexRange::one(query)),
                lineOf(view, IndexRange::one(key)));
}

}  // namespace batchscope::packing
