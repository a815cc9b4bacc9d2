#pragma once

#include <memory>

#include <QMenu>

#include "app/gui/shell/workspace_tabs.h"

namespace batchscope::gui {

/// The workspaces on offer, and then every control of the one that shows.
class WorkspaceMenu : public QMenu {
  Q_OBJECT

 public:
  /// `findings` is the panel whose controls go last.
  WorkspaceMenu(WorkspaceTabs& tabs, QWidget& findings, QWidget* parent);

  /// Numbers the workspaces as their tabs stand.
  void refresh();

 private:
  void listControls();

  WorkspaceTabs& tabs_;
  QWidget& findings_;
  QList<QAction*> switches_;
  std::unique_ptr<QWidget> controlEntries_;  ///< the owner of those that were listed last
};

}  // namespace batchscope::gui
