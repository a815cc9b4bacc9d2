#include "widgets/packing/text_layout.h"

#include <algorithm>

#include "engine/core/text.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using packing::SlotMark;

constexpr int64_t blockSlots = 4096;
constexpr size_t mostKeptLines = 4000;

/// Returns whether a line may be wrapped before this piece without cutting a word.
bool opensWord(const TextPiece& piece) {
  return piece.kind != TextPiece::Kind::Text || piece.text.startsWith(' ');
}

TextLine lineOfPieces(std::vector<TextPiece> pieces) {
  int left = 0;
  for (TextPiece& piece : pieces) {
    piece.left = std::exchange(left, left + piece.width);
  }
  const IndexRange slots = pieces.empty()
                               ? IndexRange()
                               : IndexRange{pieces.front().slots.begin, pieces.back().slots.end};
  return {slots, std::move(pieces)};
}

}  // namespace

TextFonts::TextFonts(const QFont& font)
    : plain(font), small(scaledFont(font, 0.86, QFont::DemiBold)) {}

TextLayout::TextLayout(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer,
                       const QFont& font, int width)
    : view_(view),
      tokenizer_(tokenizer),
      plainMetrics_(font),
      smallMetrics_(TextFonts(font).small),
      width_(width) {}

TextLine TextLayout::lineAround(int64_t slot, IndexRange part) {
  auto after = lines_.upper_bound(slot);
  if (after == lines_.begin() || !std::prev(after)->second.slots.contains(slot)) {
    if (lines_.size() > mostKeptLines) {
      lines_.clear();
    }
    layOut(blockAround(slot, part));
    after = lines_.upper_bound(slot);
  }
  return std::prev(after)->second;
}

TextLine TextLayout::endOf(IndexRange part, int width) const {
  const int64_t mostSlots = 2 * width / plainMetrics_.height();
  std::vector<TextPiece> pieces;
  for (int64_t slot = std::max(part.begin, part.end - mostSlots); slot < part.end;) {
    slot = pieces.emplace_back(measuredPieceAt(slot, part.end)).slots.end;
  }
  auto first = pieces.end();
  while (first != pieces.begin() && std::prev(first)->width <= width) {
    width -= (--first)->width;
  }
  if (const auto word = std::find_if(first, pieces.end(), opensWord);
      word != pieces.end() && word - first < 4 && first->slots.begin > part.begin) {
    first = word;
  }
  return lineOfPieces({first, pieces.end()});
}

/// Returns the first slot from `slot` on at which a block may begin. No block may cut a folded run.
int64_t TextLayout::blockBoundary(int64_t slot, IndexRange part) const {
  if (slot >= part.end) {
    return part.end;
  }
  const IndexRange run = view_.runAround(slot).clippedTo(part);
  return run.begin == slot ? slot : run.end;
}

IndexRange TextLayout::blockAround(int64_t slot, IndexRange part) const {
  const IndexRange run = view_.runAround(slot).clippedTo(part);
  const auto gridBefore = [&](int64_t place) { return place - (place - part.begin) % blockSlots; };
  return {blockBoundary(gridBefore(run.begin), part),
          blockBoundary(gridBefore(run.begin) + blockSlots, part)};
}

TextPiece TextLayout::foldedPiece(IndexRange run) const {
  std::string text = grouped(run.size()) + " padding";
  if (view_.has(run.begin, SlotMark::Spliced)) {
    const int64_t id = view_.ids[run.begin];
    const bool named = tokenizer_ != nullptr && tokenizer_->pieceOf(id);
    text = (named ? tokenizer_->display(id) : std::to_string(id)) + " × " + grouped(run.size());
  }
  return {run, shown(text), TextPiece::Kind::Folded};
}

TextPiece TextLayout::pieceAt(int64_t slot, int64_t end) const {
  constexpr int64_t longestCharacter = 4;
  if (view_.has(slot, SlotMark::Padding | SlotMark::Spliced)) {
    return foldedPiece(view_.runAround(slot).clippedTo({slot, end}));
  }
  if (view_.ids.empty()) {
    return {IndexRange::one(slot), " ·"};
  }
  const int64_t id = view_.ids[slot];
  const auto known = tokenizer_ != nullptr ? tokenizer_->pieceOf(id) : std::nullopt;
  if (!known) {
    return {IndexRange::one(slot), QString(" %1 ").arg(id)};
  }
  if (known->isSpecial) {
    return {IndexRange::one(slot), shown(tokenizer_->display(id)), TextPiece::Kind::Special};
  }

  std::string bytes(tokenizer_->runningTextOf(id));
  int64_t next = slot + 1;
  for (; !isValidUtf8(bytes) && next < std::min(slot + longestCharacter, end) &&
         view_.has(next, SlotMark::Text);
       ++next) {
    bytes += tokenizer_->runningTextOf(view_.ids[next]);
  }
  // Line ends are part of a chat template, so they are both shown and obeyed.
  QStringList lines = QString::fromStdString(tokenizer::withBytesEscaped(bytes)).split('\n');
  for (QString& line : lines) {
    line = shown(line.toStdString());
  }
  // A header's line end would leave its few words on a line of their own.
  const bool isHeader = !view_.turns.empty() && view_.turns.tags[slot].part == chat::Part::Header;
  return {{slot, next},
          lines.join(QChar(0x21b5)),
          TextPiece::Kind::Text,
          bytes.ends_with('\n') && !isHeader};
}

TextPiece TextLayout::measuredPieceAt(int64_t slot, int64_t end) const {
  TextPiece piece = pieceAt(slot, end);
  piece.width = piece.kind == TextPiece::Kind::Text
                    ? std::max(plainMetrics_.horizontalAdvance(piece.text), 3)
                    : smallMetrics_.horizontalAdvance(piece.text) + smallMetrics_.height() * 2 / 3;
  return piece;
}

void TextLayout::layOut(IndexRange block) {
  std::vector<TextPiece> line;
  int used = 0;
  for (int64_t slot = block.begin; slot < block.end;) {
    TextPiece piece = measuredPieceAt(slot, block.end);
    slot = piece.slots.end;

    if (used + piece.width > width_ && !line.empty()) {
      auto cut = line.end();
      if (const auto word = std::find_if(line.rbegin(), line.rend() - 1, opensWord);
          !opensWord(piece) && word != line.rend() - 1) {
        cut = word.base() - 1;
      }
      keep({line.begin(), cut});
      line.erase(line.begin(), cut);
      used = 0;
      for (const TextPiece& carried : line) {
        used += carried.width;
      }
    }
    used += piece.width;
    line.push_back(std::move(piece));
    // A line end does not break the line if padding follows it. In a chat it also does not if it is
    // the block's first token, which would then stand on a line alone.
    const bool breaks = line.back().endsLine && slot < block.end &&
                        !view_.has(slot, SlotMark::Padding) &&
                        (slot > block.begin + 1 || view_.turns.empty());
    if (breaks || slot >= block.end) {
      keep(std::exchange(line, {}));
      used = 0;
    }
  }
}

void TextLayout::keep(std::vector<TextPiece> pieces) {
  const int64_t first = pieces.front().slots.begin;
  lines_[first] = lineOfPieces(std::move(pieces));
}

}  // namespace batchscope::widgets
