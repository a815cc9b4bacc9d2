// What the painted views make of the mouse.
#pragma once

#include <functional>

#include <QPoint>
#include <QString>

class QEvent;
class QWheelEvent;
class QWidget;

namespace batchscope::widgets {

/// Returns false unless `event` asks for a tool tip. The text is plain, and an empty one hides it.
bool answerToolTip(QWidget& view, const QEvent& event,
                   const std::function<QString(QPoint)>& textAt);

/// How far the wheel was turned. A touchpad sends small parts of a notch.
QPointF notchesOf(const QWheelEvent& event);

/// A hand that shakes during a click does not drag.
bool isDrag(QPointF pressed, QPointF now);

}  // namespace batchscope::widgets
