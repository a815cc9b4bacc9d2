#pragma once

#include "widgets/pixels/picture_canvas.h"
#include "widgets/positions/positions_state.h"

namespace batchscope::widgets {

/// One frame of an image or a video, with its tokens drawn over it.
class PatchPicture : public PictureCanvas {
  Q_OBJECT

 public:
  explicit PatchPicture(PositionsState& state, QWidget* parent = nullptr);

  /// `tokens` are those of the frame, which has room for `lines` of `columns` each.
  void setTokens(IndexRange tokens, int64_t lines, int64_t columns);

 protected:
  QRect room() const override;
  void paintOver(QPainter& painter) const override;
  QString toolTipAt(QPointF place) const override;
  void clickAt(QPointF place) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  int64_t tokenAt(QPointF place) const;
  /// Returns the token's part of the picture.
  QRectF placeOf(int64_t token) const;
  QRect rectOf(int64_t token) const;
  void paintRulers(QPainter& painter) const;
  void paintIds(QPainter& painter, int64_t token) const;

  PositionsState& state_;
  IndexRange tokens_;
  int64_t lines_ = 1;
  int64_t columns_ = 1;
};

}  // namespace batchscope::widgets
