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

/// Where a line may be wrapped without cutting a word.
bool opensWord(const TextPiece& piece) {
  return piece.kind != TextPiece::Kind::Text || piece.text.startsWith(' ');
}

}  // namespace

TextLayout::TextLayout(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer,
                       const QFont& font, int width)
    : view_(view),
      tokenizer_(tokenizer),
      font_(font),
      smallFont_(scaledFont(font, 0.86, QFont::DemiBold)),
      width_(width) {}

TextLine TextLayout::lineAround(int64_t slot) {
  auto after = lines_.upper_bound(slot);
  if (after == lines_.begin() || !std::prev(after)->second.slots.contains(slot)) {
    if (lines_.size() > mostKeptLines) {
      lines_.clear();
    }
    layOut(blockAround(slot));
    after = lines_.upper_bound(slot);
  }
  return std::prev(after)->second;
}

/// Moves on past a run that is folded, which no block may cut.
int64_t TextLayout::blockBoundary(int64_t slot, IndexRange span) const {
  if (slot >= span.end) {
    return span.end;
  }
  const IndexRange run = view_.runAround(slot);
  return run.begin == slot ? slot : run.end;
}

IndexRange TextLayout::blockAround(int64_t slot) const {
  const IndexRange span = view_.spans.around(slot);
  const IndexRange run = view_.runAround(slot);
  const auto gridBefore = [&](int64_t place) { return place - (place - span.begin) % blockSlots; };
  return {blockBoundary(gridBefore(run.begin), span),
          blockBoundary(gridBefore(run.begin) + blockSlots, span)};
}

TextPiece TextLayout::foldedPiece(IndexRange run) const {
  std::string text = grouped(run.size()) + " padding";
  if (view_.has(run.begin, SlotMark::Spliced)) {
    const int64_t id = view_.ids[run.begin];
    const bool named = tokenizer_ != nullptr && tokenizer_->pieceOf(id) != nullptr;
    text = (named ? tokenizer_->display(id) : std::to_string(id)) + " × " + grouped(run.size());
  }
  return {run, shown(text), TextPiece::Kind::Folded};
}

TextPiece TextLayout::pieceAt(int64_t slot, int64_t end) const {
  constexpr int64_t longestCharacter = 4;
  if (view_.has(slot, SlotMark::Padding | SlotMark::Spliced)) {
    return foldedPiece(view_.runAround(slot));
  }
  if (view_.ids.empty()) {
    return {IndexRange::one(slot), " ·"};
  }
  const int64_t id = view_.ids[slot];
  const tokenizer::Piece* known = tokenizer_ != nullptr ? tokenizer_->pieceOf(id) : nullptr;
  if (known == nullptr) {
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
  return {{slot, next}, lines.join(QChar(0x21b5)), TextPiece::Kind::Text, bytes.ends_with('\n')};
}

void TextLayout::layOut(IndexRange block) {
  const QFontMetrics plain(font_);
  const QFontMetrics small(smallFont_);
  std::vector<TextPiece> line;
  int used = 0;
  for (int64_t slot = block.begin; slot < block.end;) {
    TextPiece piece = pieceAt(slot, block.end);
    piece.width = piece.kind == TextPiece::Kind::Text
                      ? std::max(plain.horizontalAdvance(piece.text), 3)
                      : small.horizontalAdvance(piece.text) + small.height() * 2 / 3;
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
    if (line.back().endsLine || slot >= block.end) {
      keep(std::exchange(line, {}));
      used = 0;
    }
  }
}

void TextLayout::keep(std::vector<TextPiece> pieces) {
  int left = 0;
  for (TextPiece& piece : pieces) {
    piece.left = std::exchange(left, left + piece.width);
  }
  const IndexRange slots{pieces.front().slots.begin, pieces.back().slots.end};
  lines_[slots.begin] = {slots, std::move(pieces)};
}

}  // namespace batchscope::widgets
