#pragma once

#include <array>
#include <optional>

#include <QImage>
#include <QWidget>

#include "engine/packing/attention_picture.h"
#include "widgets/common/view_heading.h"
#include "widgets/packing/packing_state.h"

namespace batchscope::widgets {

/// Who may attend to whom: in a whole row, and in the part of it that the lanes show.
class AttentionView : public QWidget {
  Q_OBJECT

 public:
  explicit AttentionView(PackingState& state, QWidget* parent = nullptr);

  /// Returns the middle of a pair's cell in the picture of the whole row.
  QPoint pointOfPair(int64_t query, int64_t key) const;

  static QString subtitleOf(const packing::BatchView& view);
  static std::vector<LegendEntry> legendOf(const packing::BatchView& view);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  struct Square {
    QString title;
    IndexRange slots;
    QRect rect;

    double offsetOf(int64_t slot) const;
    int64_t slotAt(int offset) const;
  };

  struct Pair {
    int64_t query = 0;
    int64_t key = 0;
  };

  struct CachedImage {
    IndexRange slots;
    int side = 0;
    QImage image;
  };

  std::array<Square, 2> squares() const;
  std::optional<Pair> pairAt(QPoint point) const;
  QString toolTipOf(Pair pair) const;
  void paintSquare(QPainter& painter, const Square& square, CachedImage& cached) const;
  void paintAxes(QPainter& painter, const Square& square) const;
  void forget();

  PackingState& state_;
  std::array<CachedImage, 2> images_;
};

}  // namespace batchscope::widgets
