#pragma once

#include <QWidget>

#include "widgets/packing/packing_state.h"

namespace batchscope::widgets {

/// A histogram of the sequences' lengths, and under it the load on each CP rank.
class FiguresView : public QWidget {
  Q_OBJECT

 public:
  explicit FiguresView(PackingState& state, QWidget* parent = nullptr);

  /// Returns the figures of the ranks, one line for each.
  QString rankText() const;

  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void paintCaption(QPainter& painter, QRect& area, const QString& title,
                    const QString& note) const;
  void paintHistogram(QPainter& painter, QRect area) const;
  void paintRanks(QPainter& painter, QRect area) const;

  PackingState& state_;
};

}  // namespace batchscope::widgets
