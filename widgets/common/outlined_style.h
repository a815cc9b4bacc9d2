#pragma once

#include <QProxyStyle>

namespace batchscope::widgets {

/// Fusion draws outlines in a darker shade of the window, which vanishes in the dark theme. This
/// draws those of fields, check boxes and menus again, in the theme's colours.
class OutlinedStyle final : public QProxyStyle {
 public:
  OutlinedStyle() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override;
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                          QPainter* painter, const QWidget* widget) const override;
};

}  // namespace batchscope::widgets
