#include "app/gui/shell/workspace_tabs.h"

#include <algorithm>

#include <QEvent>
#include <QTabBar>

#include "engine/core/error.h"
#include "widgets/common/theme.h"

namespace batchscope::gui {

WorkspaceTabs::WorkspaceTabs(const Document& document, QWidget* parent)
    : QTabWidget(parent), document_(document) {}

void WorkspaceTabs::add(Workspace* workspace) {
  all_ << workspace;
  addTab(workspace, workspace->title());
}

void WorkspaceTabs::choose(std::string_view area) {
  for (Workspace* candidate : all_) {
    if (candidate->area().name == area) {
      setCurrentWidget(candidate);
      isChosen_ = true;
    }
  }
}

void WorkspaceTabs::showView(std::string_view name) {
  // Several workspaces may have a view of that name, and it is not yet known which of them will
  // fit.
  if (std::ranges::count_if(all_, [name](Workspace* each) { return each->showView(name); }) == 0) {
    fail("There is no view named {}. See --help.", name);
  }
}

void WorkspaceTabs::offer(bool reloaded, bool isFirstDump) {
  isChosen_ = document_.isOpen() && (reloaded || (isChosen_ && isFirstDump));
  if (!document_.isOpen()) {
    return;
  }
  fadeUnfitting();
  // Tabs are hidden last. Each time the current tab is hidden, Qt moves on to the next, and so
  // would show the workspaces one by one.
  const auto isOffered = [](const Workspace* each) { return each->fit() != Fit::NoTab; };
  for (int index = 0; index < count(); ++index) {
    if (isOffered(all_[index])) {
      setTabVisible(index, true);
    }
  }
  if (const auto first = std::ranges::find_if(all_, isOffered);
      !isOffered(&current()) && first != all_.end()) {
    setCurrentWidget(*first);
    isChosen_ = false;
  }
  for (int index = 0; index < count(); ++index) {
    if (!isOffered(all_[index])) {
      setTabVisible(index, false);
    }
  }
}

void WorkspaceTabs::fadeUnfitting() {
  const widgets::Theme& colours = widgets::theme();
  for (int index = 0; index < all_.size(); ++index) {
    const bool fits = all_[index]->fit() >= Fit::Useful;
    tabBar()->setTabTextColor(
        index, fits ? QColor() : widgets::mixed(colours.mutedText, colours.window, 0.5));
    setTabToolTip(index, fits ? QString() : tr("This input has nothing for it."));
  }
}

void WorkspaceTabs::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange && document_.isOpen()) {
    fadeUnfitting();
  }
  QTabWidget::changeEvent(event);
}

void WorkspaceTabs::showFitting() {
  fadeUnfitting();
  for (const Fit least : {Fit::Leads, Fit::Fits}) {
    for (Workspace* candidate : all_) {
      if (!isChosen_ && candidate->fit() >= least) {
        choose(candidate->area().name);
        candidate->setFocus();
      }
    }
  }
}

}  // namespace batchscope::gui
