#include "widgets/trtllm/beams_layout.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include <QFontMetrics>

#include "kernels/trtllm/marks.h"
#include "widgets/common/theme.h"
#include "widgets/common/token_text.h"

namespace batchscope::widgets {
namespace {

using BeamsBlock = BeamsLayout::Block;

class ChipWidths {
 public:
  ChipWidths(const BeamsState& state, const QFont& font) : state_(state), metrics_(font) {}

  int at(TokenPlace place) {
    int& width = (state_.marksAt(place) & trtllm::TokenMark::End) != 0 ? endWidth_
                                                                       : byId_[state_.idAt(place)];
    if (width == 0) {
      const int line = metrics_.height();
      width = std::clamp(metrics_.horizontalAdvance(chipTextAt(state_, place)) + line * 3 / 4,
                         line * 3 / 2, 12 * line);
    }
    return width;
  }

 private:
  const BeamsState& state_;
  QFontMetrics metrics_;
  std::unordered_map<int64_t, int> byId_;
  int endWidth_ = 0;
};

void measureColumns(BeamsBlock& block, ChipWidths& chips, int leastWidth) {
  block.columns.end = std::ranges::max(block.rows, {}, &BeamsLayout::Row::end).end;
  block.widths.assign(block.columns.size(), static_cast<uint16_t>(leastWidth));
  for (const auto& [beam, end] : block.rows) {
    for (int64_t column = block.columns.begin; column < end; ++column) {
      uint16_t& width = block.widths[column - block.columns.begin];
      width = std::max(width, static_cast<uint16_t>(chips.at({block.prompt, beam, column})));
    }
  }
}

}  // namespace

int BeamsLayout::Line::leftOf(int64_t column) const {
  const auto first = block->widths.begin() + (columns.begin - block->columns.begin);
  return std::accumulate(first, first + (column - columns.begin), 0);
}

BeamsLayout::BeamsLayout(const BeamsState& state, const QFont& font)
    : gap_(QFontMetrics(font).height()) {
  const int line = QFontMetrics(font).height();
  const bool hasLogProbs = state.resolution() && state.resolution()->logProbs.columns > 0;
  const int numberWidth = QFontMetrics(font).horizontalAdvance("−00.00");
  ChipWidths chips(state, font);

  for (int64_t prompt = 0; prompt < state.promptCount(); ++prompt) {
    const int64_t length = state.prompts()->lengths[prompt];
    Block opening{
        .prompt = prompt, .rows = {{.end = state.endOfRow({prompt})}}, .rowHeight = line * 8 / 5};
    Block beams{.prompt = prompt,
                .holdsBeams = true,
                .columns = {length, length},
                .rowHeight = opening.rowHeight + (hasLogProbs ? line * 4 / 5 : 0)};
    for (int64_t beam = 0; beam < state.beamCount(); ++beam) {
      beams.rows.push_back({beam, state.endOfRow({prompt, beam})});
      if (state.hasWrongPrompt({prompt, beam})) {
        opening.rows.push_back({beam, length});
      }
    }
    measureColumns(blocks_.emplace_back(std::move(opening)), chips, 0);
    if (!beams.rows.empty()) {
      measureColumns(blocks_.emplace_back(std::move(beams)), chips, hasLogProbs ? numberWidth : 0);
    }
  }
}

void BeamsLayout::wrapAt(int width) {
  lines_.clear();
  height_ = -gap_ / 2;
  for (const Block& block : blocks_) {
    height_ += block.holdsBeams ? gap_ / 6 : gap_;
    int64_t column = block.columns.begin;
    do {
      const int64_t first = column;
      for (int used = 0;
           column < block.columns.end && (column == first || used + block.widthOf(column) <= width);
           ++column) {
        used += block.widthOf(column);
      }
      const bool needsAir = first > block.columns.begin && block.rows.size() > 1;
      lines_.push_back({&block, {first, column}, height_ + (needsAir ? gap_ / 3 : 0)});
      height_ = lines_.back().bottom();
    } while (column < block.columns.end);
  }
  height_ += gap_;
}

std::span<const BeamsLayout::Line> BeamsLayout::linesWithin(IndexRange heights) const {
  return {std::ranges::upper_bound(lines_, heights.begin, {}, &Line::bottom),
          std::ranges::lower_bound(lines_, heights.end, {}, &Line::top)};
}

std::optional<TokenPlace> BeamsLayout::placeAt(int x, int64_t y) const {
  for (const Line& line : linesWithin(IndexRange::one(y))) {
    const Row& row = line.block->rows[(y - line.top) / line.block->rowHeight];
    for (int64_t column = line.columns.begin;
         x >= 0 && column < std::min(line.columns.end, row.end); ++column) {
      x -= line.block->widthOf(column);
      if (x < 0) {
        return TokenPlace{line.block->prompt, row.beam, column};
      }
    }
  }
  return std::nullopt;
}

std::optional<BeamsLayout::Box> BeamsLayout::boxOf(TokenPlace place) const {
  const auto promptOf = [](const Line& line) { return line.block->prompt; };
  for (const Line& line : std::ranges::equal_range(lines_, place.prompt, {}, promptOf)) {
    const std::vector<Row>& rows = line.block->rows;
    const auto row = std::ranges::find(rows, place.beam, &Row::beam);
    if (line.columns.contains(place.column) && row != rows.end()) {
      return Box{line.leftOf(place.column),
                 line.topOfRow(row - rows.begin()),
                 {line.block->widthOf(place.column), line.block->rowHeight}};
    }
  }
  return std::nullopt;
}

QString chipTextAt(const BeamsState& state, TokenPlace place) {
  return (state.marksAt(place) & trtllm::TokenMark::End) != 0
             ? QObject::tr("end")
             : chipTextOf(state.idAt(place), state.tokenizer());
}

}  // namespace batchscope::widgets
