#pragma once

#include <QList>

class QWidget;

namespace batchscope::gui {

/// Returns `root` and all that is visible in it, in reading order: pane by pane, from the top left.
QList<QWidget*> inReadingOrder(QWidget& root);

/// Moves the focus to the next or the previous control in that order. Qt's own order is that of
/// creation, and it skips the controls that lie between a page and the page's focus proxy.
bool moveFocusWithin(QWidget& window, bool forward);

}  // namespace batchscope::gui
