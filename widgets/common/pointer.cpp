#include "widgets/common/pointer.h"

#include <QApplication>
#include <QHelpEvent>
#include <QToolTip>
#include <QWheelEvent>

#include "widgets/common/plain_text.h"

namespace batchscope::widgets {

bool answerToolTip(QWidget& view, const QEvent& event,
                   const std::function<QString(QPoint)>& textAt) {
  if (event.type() != QEvent::ToolTip) {
    return false;
  }
  const auto& help = dynamic_cast<const QHelpEvent&>(event);
  QToolTip::showText(help.globalPos(), plainToolTip(textAt(help.pos())), &view);
  return true;
}

QPointF notchesOf(const QWheelEvent& event) {
  return QPointF(event.angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
}

bool isDrag(QPointF pressed, QPointF now) {
  return (now - pressed).manhattanLength() >= QApplication::startDragDistance() / 2.0;
}

}  // namespace batchscope::widgets
