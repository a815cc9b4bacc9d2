#pragma once

#include <map>
#include <vector>

#include <QFontMetrics>
#include <QRect>
#include <QString>

#include "engine/packing/batch_view.h"
#include "engine/tokenizer/tokenizer.h"

namespace batchscope::widgets {

/// A token, several that form one character, or a folded run of spliced slots or padding.
struct TextPiece {
  enum class Kind : uint8_t { Text, Special, Folded };

  IndexRange slots;
  QString text;
  Kind kind = Kind::Text;
  bool endsLine = false;
  int left = 0;
  int width = 0;
};

struct TextLine {
  IndexRange slots;
  std::vector<TextPiece> pieces;
};

struct PlacedLine {
  TextLine line;
  QRect rect;

  QRect rectOf(const TextPiece& piece) const {
    return {rect.left() + piece.left, rect.top(), piece.width, rect.height()};
  }
};

struct TextFonts {
  explicit TextFonts(const QFont& font);

  const QFont& of(TextPiece::Kind kind) const {
    return kind == TextPiece::Kind::Text ? plain : small;
  }

  QFont plain;
  QFont small;
};

/// Wraps a batch's text. It works on blocks of slots as they are asked for, so its cost follows
/// what is on screen. Without a tokenizer, the text is the ids.
class TextLayout {
 public:
  /// The view and the tokenizer must outlive it.
  TextLayout(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer,
             const QFont& font, int width);

  /// Wraps each turn by itself, or each span if there are no turns.
  TextLine lineAround(int64_t slot) {
    return lineAround(
        slot, view_.turns.empty() ? view_.spans.around(slot) : view_.turns.paragraphAround(slot));
  }

  /// Wraps `part` by itself. It holds the slot, lies within one span, and overlaps no other part
  /// that this layout is asked for.
  TextLine lineAround(int64_t slot, IndexRange part);

  /// Returns as much of the end of `part` as fits into one line of that width.
  TextLine endOf(IndexRange part, int width) const;

 private:
  int64_t blockBoundary(int64_t slot, IndexRange part) const;
  IndexRange blockAround(int64_t slot, IndexRange part) const;
  TextPiece pieceAt(int64_t slot, int64_t end) const;
  TextPiece measuredPieceAt(int64_t slot, int64_t end) const;
  TextPiece foldedPiece(IndexRange run) const;
  void layOut(IndexRange block);
  void keep(std::vector<TextPiece> pieces);

  const packing::BatchView& view_;
  const tokenizer::Tokenizer* tokenizer_;
  QFontMetrics plainMetrics_;
  QFontMetrics smallMetrics_;
  int width_;
  std::map<int64_t, TextLine> lines_;  ///< The key is each line's first slot.
};

}  // namespace batchscope::widgets
