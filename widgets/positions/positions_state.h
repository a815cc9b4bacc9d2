#pragma once

#include <memory>
#include <optional>

#include <QObject>

#include "engine/positions/positions_view.h"
#include "engine/tokenizer/load.h"
#include "widgets/common/axis_view.h"
#include "widgets/common/selection.h"
#include "widgets/pixels/picture_store.h"

namespace batchscope::widgets {

/// Holds what the position views show. They count only real *tokens*, without padding, and this
/// converts those to and from the selection that all workspaces share.
class PositionsState : public QObject {
  Q_OBJECT

 public:
  explicit PositionsState(SelectionModel& selection, QObject* parent = nullptr);

  /// Returns null while there is no result. A result has at least one token.
  const std::shared_ptr<const positions::PositionsView>& view() const { return view_; }

  const positions::Prompt& prompt() const { return view_->prompt; }

  void setView(std::shared_ptr<const positions::PositionsView> view,
               tokenizer::SharedTokenizer loaded = nullptr);

  /// Returns the tokenizer, or null if there is none.
  const tokenizer::Tokenizer* tokenizer() const {
    return tokenizer_ ? &tokenizer_->tokenizer : nullptr;
  }

  SelectionModel& selection() const { return selection_; }

  AxisView& tokenAxis() { return tokenAxis_; }

  PictureStore& pictures() const { return *pictures_; }

  /// Returns the thumbnail that shows a segment, if its picture is in the batch.
  std::optional<PictureKey> pictureOf(const positions::Segment& segment) const;

  IndexRange selectedTokens() const;
  void select(IndexRange tokens);

  /// Returns the selected segment. Without a selection, returns that of the first difference, or
  /// else the first image or video.
  int64_t currentSegment() const;

  /// Returns the current segment if it is an image or a video, or else one that is next to it in
  /// its sequence.
  std::optional<int64_t> currentVisionSegment() const;

 Q_SIGNALS:
  void viewChanged();

 private:
  SelectionModel& selection_;
  std::shared_ptr<const positions::PositionsView> view_;
  tokenizer::SharedTokenizer tokenizer_;
  AxisView tokenAxis_;
  PictureStore* pictures_ = new PictureStore(this);
  int64_t mostTellingSegment_ = 0;
};

/// Text is grey. Each image or video has a colour of its own, which its frames share.
QColor colourOf(const positions::Segment& segment);

/// 0 is t, 1 is h and 2 is w.
QColor colourOfAxis(int axis);

QString nameOfAxis(int axis);

}  // namespace batchscope::widgets
