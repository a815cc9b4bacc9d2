#pragma once

#include <memory>

#include <QMenu>

#include "app/gui/shell/workspace_tabs.h"

namespace batchscope::gui {

/// A menu that lists the workspaces on offer, and then every control of the current one.
class WorkspaceMenu : public QMenu {
  Q_OBJECT

 public:
  /// `findings` is the panel whose controls go last.
  WorkspaceMenu(WorkspaceTabs& tabs, QWidget& findings, QWidget* parent);

  /// Lists the workspaces that have a tab, and gives them Alt+1, Alt+2 and so on in that order.
  void refresh();

 private:
  void listControls();

  WorkspaceTabs& tabs_;
  QWidget& findings_;
  QList<QAction*> switches_;
  std::unique_ptr<QWidget> controlEntries_;  ///< It owns the entries that were listed last.
};

}  // namespace batchscope::gui
