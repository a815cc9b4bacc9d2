#pragma once

#include <functional>

#include <QList>

#include "widgets/common/move.h"

class QAction;
class QMenu;
class QWidget;

namespace batchscope::gui {

/// Fills the two menus with an action for each move. Keys without a modifier work only while the
/// focus is on one of the widgets in `views` that take moves, so that lists and fields elsewhere
/// keep theirs.
QList<QAction*> addMoveActions(QMenu& viewMenu, QMenu& goMenu, QWidget& views,
                               const std::function<void(widgets::Move)>& perform);

}  // namespace batchscope::gui
