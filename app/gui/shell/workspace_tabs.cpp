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
  // Qt moves on from a tab that is hidden, so new tabs must be shown before old ones are hidden.
  const bool staysOffered = current().fit() != Fit::NoTab;
  for (const bool shows : {true, false}) {
    for (int index = 0; index < count(); ++index) {
      if ((all_[index]->fit() != Fit::NoTab) == shows) {
        setTabVisible(index, shows);
      }
    }
  }
  for (int index = 0; !staysOffered && index < count(); ++index) {
    if (isTabVisible(index)) {
      setCurrentIndex(index);
      isChosen_ = false;
      return;
    }
  }
}

void WorkspaceTabs::fadeUnfitting() {
  const widgets::Theme& colours = widgets::theme();
  for (int index = 0; index < all_.size(); ++index) {
    const bool fits = all_[index]->fit() >= Fit::Fits;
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
