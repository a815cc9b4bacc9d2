// These functions read the mouse for the painted views.
#pragma once

#include <functional>

#include <QPoint>
#include <QString>

class QEvent;
class QWheelEvent;
class QWidget;

namespace batchscope::widgets {

/// Shows a tool tip if `event` asks for one, and returns whether it does. The text is plain, and an
/// empty one hides the tip.
bool answerToolTip(QWidget& view, const QEvent& event,
                   const std::function<QString(QPoint)>& textAt);

/// Returns how far the wheel was turned, in notches. A touchpad sends small parts of a notch.
QPointF notchesOf(const QWheelEvent& event);

/// Returns whether the pointer has moved too far for a click with a shaking hand.
bool isDrag(QPointF pressed, QPointF now);

}  // namespace batchscope::widgets
