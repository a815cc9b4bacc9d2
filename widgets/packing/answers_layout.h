#pragma once

#include <map>
#include <optional>
#include <vector>

#include "widgets/packing/text_layout.h"

namespace batchscope::widgets {

/// One answer of one of a view's answer sets.
struct AnswerIndex {
  int64_t set = 0;
  int64_t answer = 0;
};

/// Maps each unfolded set to the answer whose copy of the shared tokens is shown.
using UnfoldedSets = std::map<int64_t, int64_t>;

/// Returns the words on the button that folds a set's shared tokens.
QString foldTextOf(const packing::BatchView& view, int64_t set);

/// Returns whether the view's answer sets are preference pairs, and not groups.
bool holdsPairs(const packing::BatchView& view);

/// Lays answer sets one under the other: each set's shared tokens, and then its answers in columns.
/// It is scrolled by a *position*, which counts the slots of the longest column of each band. Its
/// cost follows what is in sight.
class AnswersLayout {
 public:
  struct Fold {
    AnswerIndex shown;
    bool isOpen = false;
    QRect button;
    bool hidesAny = false;
  };

  struct Column {
    AnswerIndex index;
    QRect head;
  };

  struct Sight {
    std::vector<Fold> folds;
    std::vector<Column> columns;
    std::vector<PlacedLine> lines;
  };

  /// The view must have answer sets. It and the tokenizer must outlive the layout.
  AnswersLayout(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer,
                const QFont& font, const QRect& area, int lineHeight, UnfoldedSets unfolded);

  int64_t lastPosition() const { return starts_.back() - 1; }

  Sight sightFrom(int64_t position);

  /// Returns the position that lies so many lines further down, or up.
  int64_t moved(int64_t position, int lines);

  int64_t positionOfSet(int64_t set) const;

  /// Returns the position of a slot. A shared slot is placed in the unfolded copy of the shared
  /// tokens, or at the fold if that is shut.
  int64_t positionOf(AnswerIndex index, int64_t slot) const;

  int64_t setAt(int64_t position) const { return bands_[stretchAt(starts_, position)].set; }

 private:
  /// A set's shared tokens, or as many of its answers as stand side by side.
  struct Band {
    int64_t set = 0;
    IndexRange answers;  ///< It is empty for the shared tokens.
    IndexRange longest;  ///< These slots set its length. A fold that is shut has none.
  };

  void addBand(const Band& band);
  TextLine lineOf(const Band& band, int64_t offset);
  int placeShared(const Band& band, int64_t offset, int top, Sight& sight);
  int placeAnswers(const Band& band, int64_t offset, int top, Sight& sight);
  int placeLines(TextLayout& layout, IndexRange part, int64_t offset, QPoint corner,
                 Sight& sight) const;

  const packing::BatchView& view_;
  QFontMetrics buttonMetrics_;
  QRect area_;
  int lineHeight_;
  UnfoldedSets unfolded_;
  int columnCount_;
  int columnWidth_;
  TextLayout sharedText_;
  TextLayout answerText_;
  std::vector<Band> bands_;
  std::vector<int64_t> starts_{0};  ///< It has each band's first position, and then the end.
};

}  // namespace batchscope::widgets
