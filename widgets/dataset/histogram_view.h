#pragma once

#include <QWidget>

#include "widgets/dataset/dataset_state.h"

namespace batchscope::widgets {

/// Counts the samples by their lengths, or by the share of them that is trained. Where each row is
/// one sample, a click on a bar lists its rows.
class HistogramView : public QWidget {
  Q_OBJECT

 public:
  enum class Measure : uint8_t { Length, Share };

  HistogramView(DatasetState& state, Measure measure, QWidget* parent = nullptr);

  QSize sizeHint() const override;

  /// Returns the column of a bar, from the top of the plot to its base.
  QRect columnOf(int64_t bar) const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void countSamples();
  QRect plotArea() const;
  int xOf(double value) const;
  std::optional<int64_t> barAt(QPoint point) const;
  std::optional<int64_t> chosenBar() const;
  QString rangeText(int64_t bar) const;
  static QString lengthsText(IndexRange lengths);
  QString subtitle() const;
  void paintAxis(QPainter& painter) const;
  void paintLimit(QPainter& painter) const;

  DatasetState& state_;
  Measure measure_;
  std::vector<int64_t> counts_;
  int64_t step_ = 1;         ///< Each bar is this many tokens, or this many percent, wide.
  bool lastIsOpen_ = false;  ///< The last bar also counts the few samples that are far longer.
};

}  // namespace batchscope::widgets
