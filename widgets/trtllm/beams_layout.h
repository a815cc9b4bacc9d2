#pragma once

#include <optional>
#include <span>
#include <vector>

#include <QFont>
#include <QRect>

#include "engine/core/index_range.h"
#include "widgets/trtllm/beams_state.h"

namespace batchscope::widgets {

/// Lays out prompts and beams like the staves of a musical score: rows that belong together share
/// their columns, and wrap together.
class BeamsLayout {
 public:
  struct Row {
    int64_t beam = TokenPlace::promptItself;
    int64_t end = 0;  ///< The row shows the columns before this one.
  };

  /// A block holds either a prompt, with those copies of it that differ, or the prompt's beams.
  struct Block {
    int64_t prompt = 0;
    bool holdsBeams = false;
    IndexRange columns;
    std::vector<Row> rows;
    std::vector<uint16_t> widths;  ///< Each column has one, in pixels.
    int rowHeight = 0;

    int widthOf(int64_t column) const { return widths[column - columns.begin]; }
  };

  /// The columns of a block that fit one line.
  struct Line {
    const Block* block = nullptr;
    IndexRange columns;
    int64_t top = 0;

    bool opensBlock() const { return columns.begin == block->columns.begin; }

    int64_t topOfRow(int64_t row) const { return top + row * block->rowHeight; }

    int64_t bottom() const { return topOfRow(std::ssize(block->rows)); }

    int leftOf(int64_t column) const;
  };

  /// A token's rectangle, measured from the left of the first column and the top of the layout.
  struct Box {
    int left = 0;
    int64_t top = 0;
    QSize size;
  };

  /// It measures each distinct token once.
  BeamsLayout(const BeamsState& state, const QFont& font);
  BeamsLayout(const BeamsLayout&) = delete;
  BeamsLayout& operator=(const BeamsLayout&) = delete;

  void wrapAt(int width);

  int64_t height() const { return height_; }

  int gapBetweenPrompts() const { return gap_; }

  std::span<const Line> linesWithin(IndexRange heights) const;
  std::optional<TokenPlace> placeAt(int x, int64_t y) const;
  std::optional<Box> boxOf(TokenPlace place) const;

 private:
  std::vector<Block> blocks_;
  std::vector<Line> lines_;
  int gap_;
  int64_t height_ = 0;
};

/// Returns the text on a token's chip.
QString chipTextAt(const BeamsState& state, TokenPlace place);

}  // namespace batchscope::widgets
