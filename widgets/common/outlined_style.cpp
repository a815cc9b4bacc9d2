#include "widgets/common/outlined_style.h"

#include <QStyleOption>

#include "widgets/common/painting.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

void outlineControl(QPainter& painter, const QRect& rect, QStyle::State state) {
  QColor colour = theme().border;
  if (state.testFlag(QStyle::State_HasFocus)) {
    colour = theme().accent;
  } else if (state.testFlag(QStyle::State_Enabled)) {
    colour = mixed(theme().mutedText, theme().window, 0.62);
  }
  painter.save();
  paintOutline(painter, rect, colour, 1);
  painter.restore();
}

}  // namespace

void OutlinedStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option,
                                  QPainter* painter, const QWidget* widget) const {
  QProxyStyle::drawPrimitive(element, option, painter, widget);
  if (element == PE_FrameLineEdit || element == PE_IndicatorCheckBox) {
    outlineControl(*painter, option->rect, option->state);
  } else if (element == PE_PanelMenu) {
    outlineControl(*painter, option->rect, State_Enabled);
  }
}

void OutlinedStyle::drawControl(ControlElement element, const QStyleOption* option,
                                QPainter* painter, const QWidget* widget) const {
  const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
  if (element == CE_MenuItem && item != nullptr &&
      item->menuItemType == QStyleOptionMenuItem::Separator && item->text.isEmpty()) {
    constexpr int margin = 5;
    painter->fillRect(item->rect.left() + margin, item->rect.center().y(),
                      item->rect.width() - 2 * margin, 1,
                      mixed(theme().mutedText, theme().canvas, 0.4));
  } else {
    QProxyStyle::drawControl(element, option, painter, widget);
  }
}

void OutlinedStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                       QPainter* painter, const QWidget* widget) const {
  QProxyStyle::drawComplexControl(control, option, painter, widget);
  if (control == CC_SpinBox) {
    outlineControl(*painter, option->rect.adjusted(0, 1, 0, -1), option->state);
  }
}

}  // namespace batchscope::widgets
