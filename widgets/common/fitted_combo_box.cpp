#include "widgets/common/fitted_combo_box.h"

#include <algorithm>

#include <QAbstractItemView>
#include <QStylePainter>

namespace batchscope::widgets {

FittedComboBox::FittedComboBox(QWidget* parent) : QComboBox(parent) {
  setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
  connect(this, &QComboBox::currentTextChanged, this, &QWidget::updateGeometry);
}

QSize FittedComboBox::sizeFor(int textWidth) const {
  QStyleOptionComboBox option;
  initStyleOption(&option);
  const QSize size = style()->sizeFromContents(QStyle::CT_ComboBox, &option, {textWidth, 0}, this);
  return {size.width(), QComboBox::sizeHint().height()};
}

QSize FittedComboBox::sizeHint() const {
  const int icon = itemIcon(currentIndex()).isNull() ? 0 : iconSize().width() + 4;
  return sizeFor(std::min(icon + fontMetrics().horizontalAdvance(currentText()) + 2,
                          12 * fontMetrics().height()));
}

QSize FittedComboBox::minimumSizeHint() const {
  return sizeHint().boundedTo(sizeFor(2 * fontMetrics().height()));
}

void FittedComboBox::showPopup() {
  view()->setMinimumWidth(
      std::min(view()->sizeHintForColumn(0) + fontMetrics().height(), 40 * fontMetrics().height()));
  QComboBox::showPopup();
}

void FittedComboBox::paintEvent(QPaintEvent* /*event*/) {
  QStylePainter painter(this);
  QStyleOptionComboBox option;
  initStyleOption(&option);
  painter.drawComplexControl(QStyle::CC_ComboBox, option);
  const QRect field =
      style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
  option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideRight, field.width());
  painter.setPen(palette().color(QPalette::Text));
  painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

}  // namespace batchscope::widgets
