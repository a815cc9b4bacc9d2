#pragma once

#include <functional>

#include <QList>

#include "app/gui/workspaces/vocabulary.h"

class QAction;
class QMenu;
class QWidget;

namespace batchscope::gui {

/// An action for each move, in the View and Go menus. Keys without a modifier work only while the
/// focus is on one of the widgets in `views` that take moves, so that lists and fields elsewhere
/// keep theirs.
class MoveActions {
 public:
  MoveActions(QMenu& viewMenu, QMenu& goMenu, QWidget& views,
              const std::function<void(widgets::Move)>& perform);

  /// Offers the moves that a workspace has, and names them in that workspace's vocabulary.
  void offer(const Vocabulary& vocabulary, bool enabled);

 private:
  struct Entry {
    widgets::Move move;
    QString text;
    QList<QAction*> actions;  ///< The first of these is the one in the menu.
  };

  QList<Entry> entries_;
};

}  // namespace batchscope::gui
