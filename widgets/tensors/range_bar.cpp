#include "widgets/tensors/range_bar.h"

#include <algorithm>
#include <cmath>

#include <QHBoxLayout>
#include <QLineEdit>
#include <QMouseEvent>
#include <QToolButton>

#include "widgets/common/controls.h"
#include "widgets/common/painting.h"
#include "widgets/common/theme.h"
#include "widgets/tensors/histogram.h"

namespace batchscope::widgets {

RangeSlider::RangeSlider(QWidget* parent) : QWidget(parent) {
  setAccessibleName(QObject::tr("Colour range"));
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setCursor(Qt::SizeHorCursor);
}

void RangeSlider::setContent(const tensors::Statistics& statistics, const ColourScale& scale) {
  statistics_ = statistics;
  scale_ = scale;
  update();
}

QSize RangeSlider::sizeHint() const {
  return {0, fontMetrics().height() * 5 / 2};
}

QRect RangeSlider::barRect() const {
  return {6, height() - 10, width() - 12, 8};
}

double RangeSlider::valueAt(double x) const {
  const double share = std::clamp((x - barRect().left()) / barRect().width(), 0.0, 1.0);
  return std::lerp(statistics_.moments.least, statistics_.moments.most, share);
}

double RangeSlider::xOf(double value) const {
  const tensors::Moments& moments = statistics_.moments;
  const double share = (value / 2 - moments.least / 2) / (moments.most / 2 - moments.least / 2);
  return barRect().left() +
         barRect().width() * (std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0));
}

void RangeSlider::paintEvent(QPaintEvent* /*event*/) {
  if (!statistics_.moments.hasFinite()) {
    return;
  }
  QPainter painter(this);
  const QRect bar = barRect();
  paintHistogram(painter, QRect(bar.left(), 2, bar.width(), bar.top() - 3), statistics_,
                 mixed(theme().mutedText, theme().canvas, 0.55));
  for (int x = bar.left(); x <= bar.right(); ++x) {
    painter.fillRect(x, bar.top(), 1, bar.height(), QColor(scale_.colourOf(valueAt(x))));
  }
  paintOutline(painter, bar, theme().border, 1);
  for (const double value : {scale_.low, scale_.high}) {
    const QRect handle(qRound(xOf(value)) - 3, bar.top() - 5, 6, bar.height() + 7);
    painter.fillRect(handle, theme().canvas);
    paintOutline(painter, handle, theme().text, 1.5);
  }
}

void RangeSlider::mousePressEvent(QMouseEvent* event) {
  holdsLow_ = event->position().x() < (xOf(scale_.low) + xOf(scale_.high)) / 2;
  mouseMoveEvent(event);
}

void RangeSlider::mouseMoveEvent(QMouseEvent* event) {
  if (statistics_.moments.hasFinite()) {
    const double value = valueAt(event->position().x());
    Q_EMIT dragged(holdsLow_ ? std::min(value, scale_.high) : scale_.low,
                   holdsLow_ ? scale_.high : std::max(value, scale_.low));
  }
}

RangeBar::RangeBar(QWidget* parent)
    : QWidget(parent), low_(new QLineEdit), slider_(new RangeSlider), high_(new QLineEdit) {
  low_->setObjectName("range-low");
  low_->setAccessibleName(tr("Lowest coloured value"));
  high_->setObjectName("range-high");
  high_->setAccessibleName(tr("Highest coloured value"));
  for (QLineEdit* limit : {low_, high_}) {
    limit->setFixedWidth(fontMetrics().horizontalAdvance("-0.0000e+00000"));
    connect(limit, &QLineEdit::editingFinished, this, &RangeBar::takeTypedRange);
  }
  connect(slider_, &RangeSlider::dragged, this, &RangeBar::setRange);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(4);
  row->addWidget(low_, 0, Qt::AlignBottom);
  row->addWidget(slider_, 1);
  row->addWidget(high_, 0, Qt::AlignBottom);
  const auto addButton = [row](const char* name, const QString& text, const QString& tip) {
    QToolButton* button = toolButton(name, text, tr("%1 the colour range").arg(text), tip);
    row->addWidget(button, 0, Qt::AlignBottom);
    return button;
  };
  connect(addButton("range-fit", tr("Fit"), tr("Three standard deviations about the mean")),
          &QToolButton::clicked, this, [this] {
            const ColourScale fitted = ColourScale::fittedTo(statistics_);
            setRange(fitted.low, fitted.high);
          });
  connect(addButton("range-reset", tr("Reset"), tr("From the least to the largest finite value")),
          &QToolButton::clicked, this,
          [this] { setScale(ColourScale::wholeRangeOf(statistics_, isDifference_)); });
  lock_ = addButton("range-lock", tr("Lock"), tr("Keep this range for other slices and tensors"));
  lock_->setCheckable(true);
}

void RangeBar::setStatistics(const tensors::Statistics& statistics, bool isDifference) {
  statistics_ = statistics;
  isDifference_ = isDifference;
  setScale(lock_->isChecked() ? scale_ : ColourScale::wholeRangeOf(statistics, isDifference));
}

void RangeBar::setScale(const ColourScale& scale) {
  scale_ = scale;
  low_->setText(QString::number(scale.low, 'g', 5));
  high_->setText(QString::number(scale.high, 'g', 5));
  slider_->setContent(statistics_, scale);
  Q_EMIT scaleChanged();
}

void RangeBar::setRange(double low, double high) {
  ColourScale scale = scale_;
  scale.low = low;
  scale.high = high;
  setScale(scale);
}

/// A field that holds no finite number goes back to its last value.
void RangeBar::takeTypedRange() {
  const auto typed = [](const QLineEdit& field, double before) {
    bool isNumber = false;
    const double value = field.text().toDouble(&isNumber);
    return field.isModified() && isNumber && std::isfinite(value) ? value : before;
  };
  const auto [low, high] = std::minmax({typed(*low_, scale_.low), typed(*high_, scale_.high)});
  setRange(low, high);
}

}  // namespace batchscope::widgets
