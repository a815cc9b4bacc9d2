#include "app/gui/shell/workspace_menu.h"

#include <QActionGroup>

#include "app/gui/shell/control_menu.h"

namespace batchscope::gui {

WorkspaceMenu::WorkspaceMenu(WorkspaceTabs& tabs, QWidget& findings, QWidget* parent)
    : QMenu(tr("&Workspace"), parent), tabs_(tabs), findings_(findings) {
  auto* group = new QActionGroup(this);
  for (Workspace* workspace : tabs.all()) {
    QAction* action = group->addAction(addAction(workspace->title()));
    action->setCheckable(true);
    connect(action, &QAction::triggered, workspace, [&tabs, workspace] {
      tabs.choose(workspace->area().name);
      workspace->setFocus();
    });
    switches_ << action;
  }
  addSeparator();
  connect(this, &QMenu::aboutToShow, this, &WorkspaceMenu::listControls);
}

void WorkspaceMenu::refresh() {
  int offered = 0;
  for (int index = 0; index < switches_.size(); ++index) {
    const bool isOffered = tabs_.isTabVisible(index);
    offered += isOffered ? 1 : 0;
    switches_[index]->setVisible(isOffered);
    switches_[index]->setChecked(index == tabs_.currentIndex());
    switches_[index]->setShortcut(isOffered ? QKeySequence(QString("Alt+%1").arg(offered))
                                            : QKeySequence());
  }
}

void WorkspaceMenu::listControls() {
  controlEntries_ = std::make_unique<QWidget>();
  Workspace& workspace = tabs_.current();
  for (QWidget* root :
       std::array<QWidget*, 3>{&workspace, workspace.controls().browser, &findings_}) {
    if (root != nullptr && root->isVisible()) {
      addControlsOf(*root, *this, *controlEntries_);
      auto* separator = new QAction(controlEntries_.get());
      separator->setSeparator(true);
      addAction(separator);
    }
  }
}

}  // namespace batchscope::gui
