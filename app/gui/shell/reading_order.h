#pragma once

#include <QList>

class QWidget;

namespace batchscope::gui {

/// `root` and all that is visible in it, as one reads it: pane by pane, from the top left.
QList<QWidget*> inReadingOrder(QWidget& root);

/// Moves the focus to the next or the previous control in that order. Qt's own order is that of
/// creation, and it leaps over whatever lies between a page and the view that takes its focus.
bool moveFocusWithin(QWidget& window, bool forward);

}  // namespace batchscope::gui
