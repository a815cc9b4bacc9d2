#include "app/gui/shell/splitter_memory.h"

#include "widgets/common/plain_text.h"

namespace batchscope::gui {

SplitterMemory::SplitterMemory(const QList<Workspace*>& workspaces, Preferences& preferences,
                               QObject* parent)
    : QObject(parent), preferences_(preferences) {
  for (const Workspace* workspace : workspaces) {
    int number = 0;
    for (QSplitter* splitter : workspace->findChildren<QSplitter*>()) {
      const QString name =
          QString("%1%2").arg(widgets::shown(workspace->area().name)).arg(number++);
      firstStates_.append({splitter, splitter->saveState()});
      splitter->restoreState(preferences.splitter(name));
      connect(splitter, &QSplitter::splitterMoved, this,
              [this, splitter, name] { preferences_.setSplitter(name, splitter->saveState()); });
    }
  }
}

void SplitterMemory::reset() {
  for (const auto& [splitter, state] : firstStates_) {
    splitter->restoreState(state);
  }
  preferences_.clearSplitters();
}

}  // namespace batchscope::gui
