#pragma once

#include <QWidget>

#include "widgets/common/colour_scale.h"

class QLineEdit;
class QToolButton;

namespace batchscope::widgets {

/// The colour ramp under a histogram, with a handle at each end of the range.
class RangeSlider : public QWidget {
  Q_OBJECT

 public:
  explicit RangeSlider(QWidget* parent = nullptr);

  void setContent(const tensors::Statistics& statistics, const ColourScale& scale);
  QSize sizeHint() const override;

 Q_SIGNALS:
  void dragged(double low, double high);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  QRect barRect() const;
  double valueAt(double x) const;
  double xOf(double value) const;

  tensors::Statistics statistics_;
  ColourScale scale_;
  bool holdsLow_ = false;
};

/// Chooses the range of a heat map: by handles, by typing, or by fitting. Locked, it stays the same
/// from one slice to the next.
class RangeBar : public QWidget {
  Q_OBJECT

 public:
  explicit RangeBar(QWidget* parent = nullptr);

  void setStatistics(const tensors::Statistics& statistics, bool isDifference);

  const ColourScale& scale() const { return scale_; }

 Q_SIGNALS:
  void scaleChanged();

 private:
  void setScale(const ColourScale& scale);
  void setRange(double low, double high);
  void takeTypedRange();

  tensors::Statistics statistics_;
  bool isDifference_ = false;
  ColourScale scale_;
  QLineEdit* low_;
  RangeSlider* slider_;
  QLineEdit* high_;
  QToolButton* lock_;
};

}  // namespace batchscope::widgets
